import { basename } from "node:path";
import type { Entry, FileChange } from "../../store/history-format.ts";
import type { Bytes } from "../../system/byte-paths.ts";
import { type DiskPath, parentsOf } from "../../system/disk-path.ts";
import { isWithin } from "../../system/folders.ts";
import { marksDataFolder } from "../file-kinds.ts";
import { databaseOf, journalsOf } from "../journals.ts";

/** What was known of the files around the changed ones. */
export interface Neighbours {
  /** Those that a folder held at either end. */
  namesIn(folder: DiskPath): Iterable<Bytes>;
  /** A path and all below it, as they are at both ends if they did not change. */
  unchanged(path: DiskPath): Iterable<[DiskPath, Entry]>;
  /** The git folders that came, went or broke, and so come back as files. */
  gitFolders: readonly DiskPath[];
}

/** Marks the changed files that must come back together, and adds the unchanged ones that belong with them. */
export function groupTogether(changes: Map<DiskPath, FileChange>, around: Neighbours): void {
  const isDataFolder = new Map<DiskPath, boolean>();
  const isMarked = (folder: DiskPath): boolean =>
    isDataFolder.getOrInsertComputed(folder, () => [...around.namesIn(folder)].some(marksDataFolder));
  const journalled = new Map<DiskPath, Set<Bytes>>();
  const groupOf = (path: DiskPath): DiskPath | undefined => {
    const parents = [...parentsOf(path)];
    // The outermost, since PostgreSQL marks the folder of each database too.
    const folder = around.gitFolders.find((top) => isWithin(path, top)) ?? [path, ...parents].findLast(isMarked);
    if (folder || !parents[0]) return folder;
    // A state has the journals only of a database that SQLite cannot open here, such as an encrypted one.
    const databases = journalled.getOrInsertComputed(parents[0], (parent) => {
      const names = new Set(around.namesIn(parent));
      return new Set(names.values().flatMap((name) => [databaseOf(name) ?? ""].filter((base) => names.has(base))));
    });
    const database = databaseOf(path) ?? path;
    return databases.has(basename(database)) ? database : undefined;
  };
  const groups = new Map<DiskPath, number>();
  for (const change of changes.values()) {
    change.together = groupOf(change.path);
    if (change.together) groups.set(change.together, change.position);
  }
  for (const [together, position] of groups) {
    for (const [path, entry] of [together, ...journalsOf(together)].flatMap((top) => [...around.unchanged(top)])) {
      if (!changes.has(path)) changes.set(path, { path, position, before: entry, after: entry, together });
    }
  }
}
