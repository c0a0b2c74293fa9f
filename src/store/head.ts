import { join } from "node:path";
import type { Bytes } from "../system/byte-paths.ts";
import { existsSync, rmSync } from "../system/fs.ts";
import type { History } from "./histories.ts";
import type { ContentId, Position, State, StoredPath, Unsaved } from "./history-format.ts";
import { withLock } from "./lock.ts";
import { readSealed, writeSealed } from "./records.ts";

/** Where a history's log stands. Only the holder of the history's lock changes it. */
export interface Head {
  position: Position;
  /** The latest checkpoint. */
  checkpoint?: Checkpoint | undefined;
  /** What the history takes on the disk: counted by pruning, and added to since. */
  bytes: number;
  /** Goes up whenever content is deleted, so that one who stores without the lock can tell. */
  sweeps: number;
  /** When git last ran out of time here. */
  gitWasSlow?: number | undefined;
  /** The id of an undo that is changing files, or was killed at it. */
  undoing?: string | undefined;
}

export interface Checkpoint {
  state: State;
  time: number;
  /** The highest inode seen. Where inodes are never used twice, a file with a lower one is not new. */
  highestInode: number;
  /** The folders for which there was no time. */
  unlooked: StoredPath[];
}

/** What a checkpoint knew of one folder's own files. */
export interface KnownFolder {
  /** A hash of their names, inodes, sizes and times. */
  stamp: string;
  /** A hash of the entries of its folders. */
  below: string;
  record: ContentId;
  /** When they were looked at. */
  time: number;
  /** One of them must be read again, or was not read for lack of time. */
  isUnsettled?: boolean | undefined;
  /** The size of the smallest that is past `max_files` or the quota. */
  smallestWaiting?: number | undefined;
  savedFiles: number;
  savedBytes: number;
}

/** Which tracked files git cannot vouch for. It holds until the index is written again. */
export interface IndexScan {
  stamp: string;
  time: number;
  /** As in `RepositoryState`. */
  unvouched?: ContentId | undefined;
  /** Those of them that are on the disk, and the submodules. */
  toVisit: Bytes[];
  /** To be looked at by the next scan, however old. */
  watched: Bytes[];
  /** The name in the index from which on no file has been looked at yet. */
  resumeAt?: Bytes | undefined;
}

/** What spares the next checkpoint some reading. Any of it may be stale or lost. */
export interface Hints {
  /** A hash of the settings under which the stamps hold. */
  settings: string;
  folders: [StoredPath, KnownFolder][];
  scans: [gitDir: StoredPath, IndexScan][];
  /** For each set of kept objects, the stamp that its repository had when it was last added to. */
  keptObjects: Record<string, { stamp: string; unsaved?: Unsaved | undefined }>;
}

const [HEAD, HINTS] = ["head", "hints"];

export const lockOf = ({ folder }: History): string => join(folder, "lock");

export const whileLocked = <T>(history: History, work: () => T): T => withLock(lockOf(history), work);

export const newHead = (position: Position = 0): Head => ({ position, bytes: 0, sweeps: 0 });

export const readHead = ({ folder }: History): Head | undefined => readSealed(join(folder, HEAD));

export const isHeadDamaged = (history: History): boolean =>
  existsSync(join(history.folder, HEAD)) && !readHead(history);

export function writeHead({ folder }: History, head: Head): void {
  writeSealed(join(folder, HEAD), head);
}

export const forgetHead = ({ folder }: History): void => rmSync(join(folder, HEAD), { force: true });

export const positionAfter = (last: Position): Position =>
  Math.max(last + 1, Math.round((performance.timeOrigin + performance.now()) * 1000));

export const readHints = ({ folder }: History): Hints | undefined => readSealed(join(folder, HINTS));

export function writeHints({ folder }: History, hints: Hints): void {
  writeSealed(join(folder, HINTS), hints);
}

export const forgetHints = ({ folder }: History): void => rmSync(join(folder, HINTS), { force: true });
