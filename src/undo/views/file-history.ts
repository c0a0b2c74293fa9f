import type { FileChange } from "../../store/history-format.ts";
import { ifWhole, type LoggedStep } from "../../store/steps.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import { isWithin } from "../../system/folders.ts";
import { netChanges } from "../changes.ts";
import { exists } from "../entry.ts";
import type { Log } from "../log.ts";
import { renamed } from "../renames.ts";

/** What one step did to a file, or to the files in a folder. */
export interface Revision {
  step: LoggedStep;
  changes: FileChange[];
  /** The file's name after the step, and before it if the step renamed it. */
  path: DiskPath;
  renamedFrom?: DiskPath | undefined;
}

/** Newest first, the user's own edits among them, and back through every rename. */
export function fileHistory(path: DiskPath, log: Log): Revision[] {
  const revisions: Revision[] = [];
  let name = path;
  for (const step of log.steps) {
    const files = ifWhole(step)?.files ?? [];
    const changes = netChanges(files.filter((change) => isWithin(change.path, name)));
    if (changes.length === 0) continue;
    const isNew = changes.some((change) => change.path === name && !exists(change.before));
    const renamedFrom = isNew ? renamed(name, files, log.contents, "back") : undefined;
    const source = files.find((change) => change.path === renamedFrom);
    revisions.push({
      step,
      path: name,
      renamedFrom,
      changes: source ? changes.map((change) => ({ ...change, before: source.before })) : changes,
    });
    name = renamedFrom ?? name;
  }
  return revisions;
}
