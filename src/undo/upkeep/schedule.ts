import { dirname, join } from "node:path";
import { logError } from "../../store/error-log.ts";
import type { History } from "../../store/histories.ts";
import { OWNER_ONLY_FILE } from "../../store/location.ts";
import { isLocked } from "../../store/lock.ts";
import { HOUR_MS } from "../../store/retention.ts";
import { toText } from "../../system/byte-paths.ts";
import { existsSync, statSync, writeFileSync } from "../../system/fs.ts";
import { isTooWide, projectRoot } from "../../system/project.ts";

// Work that nothing waits for, each in a process of its own.

export const copyingLock = ({ folder }: History): string => join(folder, "copying");

/** Starts `rtk undo --copy`, which stores what the project's checkpoints have no time for. */
export function copyInBackground(history: History): void {
  if (!isLocked(copyingLock(history))) start("--copy", toText(history.root));
}

/** The same at the start of a session. */
export function copyAheadOf(cwd: string): void {
  if (existsSync(cwd) && !isTooWide(projectRoot(cwd))) start("--copy", cwd);
}

/** Starts `rtk undo --prune` about once an hour, or with `atOnce` whenever none has been started in the last seconds. */
export function pruneSoon({ folder }: History, { atOnce = false } = {}): void {
  try {
    const stamp = join(dirname(folder), "pruned");
    const last = statSync(stamp, { throwIfNoEntry: false })?.mtimeMs;
    if (last !== undefined && Math.abs(Date.now() - last) < (atOnce ? 10_000 : HOUR_MS)) return;
    writeFileSync(stamp, "", { mode: OWNER_ONLY_FILE });
    if (last !== undefined || atOnce) start("--prune", "/");
  } catch (error) {
    logError("clearing out old data", error);
  }
}

function start(option: string, cwd: string): void {
  try {
    Bun.spawn([process.execPath, "undo", option], {
      cwd,
      detached: true,
      stdio: ["ignore", "ignore", "ignore"],
    }).unref();
  } catch (error) {
    logError("taking a checkpoint", error);
  }
}
