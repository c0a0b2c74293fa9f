import { relative } from "node:path";
import { findOutput } from "../../store/outputs.ts";
import { ifWhole } from "../../store/steps.ts";
import { toBytes, toText } from "../../system/byte-paths.ts";
import { diskPath } from "../../system/disk-path.ts";
import { isCall, isDestructive } from "../../undo/changes.ts";
import { Log } from "../../undo/log.ts";
import { runningJobs } from "../inbox/jobs.ts";
import type { Fact } from "./briefing.ts";
import { failuresIn } from "./failing.ts";

/** Each costs a file read, and an older one is no longer recent. */
const STEPS_LOOKED_AT = 50;

/** What rtk knows of a project now, newest first. */
export function factsOf(project: string): Fact[] {
  return [...failures(project), ...jobs(project), ...snapshots(project)].sort((a, b) => b.time - a.time);
}

function failures(project: string): Fact[] {
  return failuresIn(project).map(({ name, command, cwd, exit, time, recallId }) => ({
    kind: "failure",
    id: name,
    time,
    command,
    folder: relative(project, cwd),
    detail: `exit ${exit}${recallId && findOutput(recallId) ? `, rtk recall ${recallId}` : ""}`,
  }));
}

function jobs(project: string): Fact[] {
  const running = ifReadable(() => runningJobs(project)) ?? [];
  const time = Date.now();
  return running.map(({ id, command }) => ({
    kind: "job",
    id: `${id}`,
    time,
    command,
    folder: "",
    detail: `job ${id}`,
  }));
}

function snapshots(project: string): Fact[] {
  const log = new Log(diskPath(toBytes(project)));
  return log.steps
    .filter(isCall)
    .slice(0, STEPS_LOOKED_AT)
    .flatMap((logged): Fact[] => {
      const [{ id }, step] = [logged, ifWhole(logged)];
      // Every edit is a step, and no news to the model that made it.
      if (!step || step.kind === "write" || !isDestructive(step) || log.isUndone(logged)) return [];
      const folder = relative(project, toText(step.cwd));
      return [{ kind: "snapshot", id, time: step.time, command: step.command, folder, detail: `rtk undo ${id}` }];
    });
}

/** A locked inbox must not cost the other facts. */
function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
