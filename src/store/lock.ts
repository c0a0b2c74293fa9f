import { ifReachable } from "../system/byte-paths.ts";
import { msLeftFor, OutOfTime } from "../system/deadline.ts";
import { codeOf } from "../system/errors.ts";
import { readText, rmSync, statSync, writeFileSync } from "../system/fs.ts";
import { isPidInUse, isRunning, type ProcessId, processAt } from "../system/processes.ts";
import { OWNER_ONLY_FILE } from "./location.ts";

const RETRY_MS = 4;
const LONGEST_WAIT_MS = 120_000;
/** The owner's name is written just after the file is made. */
const UNSIGNED_MS = 1000;

const held = new Set<string>();

/** Runs `work` while no other process has the lock at `path`. Throws `OutOfTime` if it does not come free. */
export function withLock<T>(path: string, work: () => T): T {
  if (held.has(path)) return work();
  const deadline = performance.now() + Math.min(LONGEST_WAIT_MS, msLeftFor("waiting"));
  while (!tryLock(path)) {
    if (performance.now() > deadline) throw new OutOfTime("another rtk is still at work in this project");
    Bun.sleepSync(RETRY_MS);
  }
  held.add(path);
  try {
    return work();
  } finally {
    held.delete(path);
    rmSync(path, { force: true });
  }
}

/** False if a running process has it. The lock of one that was killed is taken over. */
export function tryLock(path: string): boolean {
  try {
    writeFileSync(path, ownName(), { flag: "wx", mode: OWNER_ONLY_FILE });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return !isLocked(path) && removeStale(path) && tryLock(path);
    // On a full disk the empty file has been made.
    if (codeOf(error) === "ENOSPC") rmSync(path, { force: true });
    throw error;
  }
}

/** Without /proc, asking for a process's start would take a run of `ps`. */
const ownName = (): string => (process.platform === "linux" && processAt(process.pid)?.id) || `${process.pid}`;

export function isLocked(path: string): boolean {
  const owner = ifReachable(() => readText(path));
  if (owner?.includes("@")) return isRunning(owner as ProcessId);
  if (!owner) return Math.abs(Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0)) < UNSIGNED_MS;
  return isPidInUse(Number(owner));
}

/** Under a second lock, or one waiter could remove the lock that another has just taken. */
function removeStale(path: string): boolean {
  const guard = `${path}.stale`;
  if (!tryLock(guard)) return false;
  try {
    if (statSync(path, { throwIfNoEntry: false }) && !isLocked(path)) rmSync(path, { force: true });
    return true;
  } finally {
    rmSync(guard, { force: true });
  }
}
