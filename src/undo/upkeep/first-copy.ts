import { ContentWriter } from "../../store/content.ts";
import { newHead, readHead, writeHints } from "../../store/head.ts";
import { isCurrent, writableHistory } from "../../store/histories.ts";
import { tryLock } from "../../store/lock.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import { rmSync } from "../../system/fs.ts";
import { record } from "../calls/recorder.ts";
import type { UndoSettings } from "../scope.ts";
import { takeCheckpoint } from "../state/checkpoint.ts";
import { Records } from "../state/records.ts";
import { copyingLock } from "./schedule.ts";

const LOWEST_PRIORITY = 19;
/** Each copies for a few seconds, so this bounds a project whose files change faster than they are read. */
const MOST_ROUNDS = 1000;

/**
 * Stores a project's content ahead of its checkpoints, which then find it in the hints. It adds nothing to the log,
 * and has the history's lock only for a moment after each round, so that no call waits for it.
 */
export function copyAhead(root: DiskPath, settings: UndoSettings): void {
  const history = writableHistory(root);
  if (!tryLock(copyingLock(history))) return;
  try {
    process.getBuiltinModule("node:os").setPriority(LOWEST_PRIORITY);
    for (let round = 0, hasBacklog = true; hasBacklog && round < MOST_ROUNDS && isCurrent(history); round++) {
      const head = readHead(history) ?? newHead();
      const [writer, records] = [new ContentWriter(history.folder), new Records(history)];
      const taken = takeCheckpoint({ settings, records, writer, head, focus: [], occasion: "background" });
      const { hints } = taken;
      hasBacklog = taken.hasBacklog;
      if (!hints) continue;
      record(history, settings, (recorder) => {
        recorder.head.bytes += writer.addedBytes;
        // Pruning may have taken content that was in no record yet.
        if (recorder.head.sweeps === head.sweeps) writeHints(history, hints);
        else hasBacklog = true;
      });
    }
  } finally {
    rmSync(copyingLock(history), { force: true });
  }
}
