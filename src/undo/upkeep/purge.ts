import { callsOf, deleteCall } from "../../store/calls.ts";
import { forgetHead, forgetHints } from "../../store/head.ts";
import { allHistories, deleteHistory, type History } from "../../store/histories.ts";
import { purgeReleased } from "../../store/migrate/migrate.ts";
import { forgetPrompt } from "../../store/sessions.ts";
import { ifWhole, type LoggedStep, StepFiles } from "../../store/steps.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import { rmSync } from "../../system/fs.ts";
import { belongsTo } from "../log.ts";
import { Inventory } from "./inventory.ts";
import { ENGINE } from "./upgrade.ts";

// Purging writes nothing and takes no lock, so that it works on a full disk.

/** Deletes steps, and their content wherever no other call's step needs it. */
export function purgeSteps(steps: readonly LoggedStep[]): void {
  for (const [folder, some] of Map.groupBy(steps, ({ history }) => history.folder)) {
    const history = { folder, root: some[0]?.history.root } as History;
    const purged = some.flatMap((logged) => ifWhole(logged) ?? []);
    const ids = new Set(
      purged.flatMap(({ files }) => files.map(({ before }) => (before.kind === "file" ? before.content : undefined))),
    );
    for (const { path } of some) rmSync(path, { force: true });
    for (const call of callsOf(history))
      if (call.stage !== "open" || purged.some((step) => step.call === call.token)) deleteCall(call);
    forgetHints(history);
    forgetHead(history);
    const inventory = new Inventory(history);
    inventory.keepNamed();
    for (const { files, start, end } of new StepFiles(history).all().flatMap((logged) => ifWhole(logged) ?? [])) {
      for (const { before, after } of files) {
        inventory.keep(inventory.filesOf(before));
        // The step that made a file, such as the user's own, would keep the secret that was to go.
        if (after.kind !== "file" || !after.content || !ids.has(after.content))
          inventory.keep(inventory.filesOf(after));
      }
      for (const id of [start, end]) if (id) inventory.keep(inventory.filesOfStoredState(id));
    }
    inventory.sweep(() => false);
  }
}

/** Deletes all that is stored for a project, or with none given for all. */
export function purgeProject(root: DiskPath | undefined, cwd: DiskPath): void {
  purgeReleased(cwd, (other) => !root || belongsTo(other, root), ENGINE);
  for (const history of allHistories().filter((history) => !root || belongsTo(history.root, root))) {
    const sessions = new Set(new StepFiles(history).all().flatMap((logged) => ifWhole(logged)?.session ?? []));
    for (const session of sessions) forgetPrompt(session);
    for (const call of callsOf(history)) deleteCall(call);
    deleteHistory(history);
  }
}
