import { extname } from "node:path";
import type { Checkpoint } from "../../store/head.ts";
import type { Entry, FileChange } from "../../store/history-format.ts";
import { statsOf } from "../../system/byte-paths.ts";
import { type DiskPath, parentOf, parentsOf } from "../../system/disk-path.ts";
import { isWithin } from "../../system/folders.ts";
import { ABSENT, birthOf, CLOCK_TICK_MS, exists, inodeOf } from "../entry.ts";

// What was not there before need not be new: it may have been moved, or be a folder that git does not tell of.

type Changes = Map<DiskPath, FileChange>;
export type Moment = Pick<Checkpoint, "time" | "highestInode">;

/** True also where the file system does not tell. */
const wasBornAfter = (entry: Entry, { time }: Moment): boolean =>
  birthOf(entry) === 0 || birthOf(entry) > time - CLOCK_TICK_MS;

/** A folder that was not looked at may have been moved into sight. What it holds is not new, and must never be removed. */
export function foldMovedFolders(changes: Changes): void {
  const unseen = new Map(
    changes
      .values()
      .flatMap(({ before }) =>
        before.kind === "folder" && before.unsaved && before.identity ? [[before.identity, before.unsaved]] : [],
      ),
  );
  for (const folder of unseen.size > 0 ? [...changes.values()] : []) {
    const unsaved = folder.after.kind === "folder" && unseen.get(folder.after.identity ?? "");
    if (!unsaved || folder.after.identity === folder.before.identity) continue;
    folder.after = { ...folder.after, unsaved };
    for (const { path, before } of changes.values()) {
      if (path !== folder.path && isWithin(path, folder.path) && !exists(before)) changes.delete(path);
    }
  }
}

export interface FolderFacts {
  root: DiskPath;
  start: Moment;
  /** Folders that only the later state's tree has. */
  appeared: ReadonlyMap<DiskPath, Entry>;
  isInEarlierTree(path: DiskPath): boolean;
  present(path: DiskPath): Entry;
  changeOf(path: DiskPath, before: Entry, after: Entry): FileChange;
}

/** Git tells neither of folders that hold only clean files nor of empty ones, so they are worked out from the files. */
export function addUntoldFolders(changes: Changes, facts: FolderFacts): void {
  const { root, start, appeared, isInEarlierTree, present, changeOf } = facts;
  const foldersAbove = (end: "before" | "after"): Set<DiskPath> => {
    const folders = new Set<DiskPath>();
    for (const change of changes.values()) {
      for (const parent of exists(change[end]) ? parentsOf(change.path) : []) {
        if (folders.has(parent) || parent === root || !isWithin(parent, root)) break;
        folders.add(parent);
      }
    }
    return new Set(folders.values().filter((path) => !isInEarlierTree(path)));
  };
  const [existed, exist] = [foldersAbove("before"), foldersAbove("after")];
  for (const path of existed) {
    const after = present(path);
    if (after.kind !== "folder")
      changes.set(path, changeOf(path, { kind: "folder" }, changes.get(path)?.after ?? after));
  }
  const someWent = changes.values().some(({ before, after }) => before.kind === "folder" && after.kind !== "folder");
  const gainedEntry = new Set(changes.values().flatMap(({ path, before }) => (exists(before) ? [] : [parentOf(path)])));
  // The deepest first, so that a new folder counts as an entry that its parent has gained.
  const candidates = [...exist.union(new Set(appeared.keys())).difference(existed)].sort((a, b) => b.length - a.length);
  for (const path of candidates.filter((candidate) => !changes.has(candidate))) {
    const after = appeared.get(path) ?? present(path);
    // An old folder that gained an entry has a new time of modification. One that was moved or unpacked need not.
    const hasOldTime = (): boolean => (statsOf(path)?.mtimeMs ?? 0) < start.time - CLOCK_TICK_MS;
    const isFilled = gainedEntry.has(path) && (someWent || hasOldTime());
    // An empty folder inside one that holds only new things has come with it.
    const isInNewFolder = !exist.has(path) && exist.has(parentOf(path)) && !existed.has(parentOf(path));
    if (after.kind !== "folder" || !(wasBornAfter(after, start) || isFilled || after.unsaved || isInNewFolder))
      continue;
    changes.set(path, changeOf(path, ABSENT, after));
    gainedEntry.add(parentOf(path));
  }
}

/** Marks the files that are older than the step and came from nowhere in it. An undo must not remove those. */
export function markMovedIn(changes: readonly FileChange[], start: Moment): void {
  const earlier = changes.filter(({ before }) => exists(before));
  const known = new Set(
    earlier.flatMap(({ before }) => [before.identity, before.kind === "file" ? before.content : undefined]),
  );
  known.delete(undefined);
  // Git does not tell which inode a clean file had, so one that was moved and then edited is known only by its type.
  const goneTypes = new Set(
    earlier.flatMap(({ path, before, after }) => (!before.identity && !exists(after) ? extname(path) : [])),
  );
  for (const change of changes) {
    const { path, before, after } = change;
    if (exists(before) || after.kind !== "file" || after.role === "git" || wasBornAfter(after, start)) continue;
    const isExplained = known.has(after.identity) || known.has(after.content) || goneTypes.has(extname(path));
    change.wasMovedIn = !isExplained && !wasBackdated(path, after, start);
  }
}

/** On a Mac's volume, known by its ignoring case, an old time of modification moves a new file's birth back with it. */
function wasBackdated(path: DiskPath, entry: Entry, { highestInode }: Moment): boolean {
  if (birthOf(entry) !== entry.modified || inodeOf(entry) <= highestInode) return false;
  const otherCase = path.replace(/[a-z](?=[^a-z]*$)/i, (letter) =>
    letter < "a" ? letter.toLowerCase() : letter.toUpperCase(),
  );
  return process.platform === "darwin" || statsOf(otherCase)?.ino === inodeOf(entry);
}
