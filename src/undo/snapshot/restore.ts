import type { Config } from "../../config/config.ts";
import type { Contents } from "../../store/snapshot-format.ts";
import { readAbout, readContents, type Snapshot } from "../../store/snapshots.ts";
import type { Bytes } from "../../system/byte-paths.ts";
import { messageOf, UserError } from "../../system/errors.ts";
import { currentState, restoreGit } from "../git/restore.ts";
import { inTheWay, restoreFiles, wasAltered } from "./restore-files.ts";
import { takeSnapshot } from "./take.ts";

export interface Restored {
  contents: Contents;
  /** The snapshot of what was there before. */
  reverse: string | undefined;
  /** Files whose stored content is newer than the snapshot. */
  altered: Bytes[];
}

/** Saves whatever a snapshot would overwrite, and then puts the snapshot back. */
export function restoreSnapshot(snapshot: Snapshot, settings: Config["undo"]): Restored {
  const { id, folder } = snapshot;
  const contents = readContents(snapshot);
  const { entries, git } = contents;
  const occasion = {
    command: `rtk undo ${id}`,
    cwd: readAbout(snapshot).cwd,
    settings: { ...settings, skip: [], skipCaches: false },
  };
  const reverse = explained(
    () => takeSnapshot({ files: inTheWay(entries), git: git.flatMap(currentState) }, occasion)?.id,
    (cause) => `nothing was restored, because what it would overwrite cannot be saved first: ${cause}`,
  );
  explained(
    () => {
      restoreFiles(entries, snapshot);
      for (const [index, state] of git.entries()) restoreGit(state, `${folder}/${index}.pack`);
    },
    (cause) => `the undo stopped part way: ${cause}\nNothing is lost. Mend that, then run \`rtk undo ${id}\`.`,
  );
  const altered = entries.filter((entry, index) => entry.kind === "file" && wasAltered(entry, index, snapshot));
  return { contents, reverse, altered: altered.map(({ path }) => path) };
}

function explained<T>(act: () => T, explain: (cause: string) => string): T {
  try {
    return act();
  } catch (error) {
    throw new UserError(explain(messageOf(error)));
  }
}
