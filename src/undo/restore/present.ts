import type { Entry, FileChange, FileEntry } from "../../store/history-format.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import type { MergeStyle } from "../merge.ts";
import type { Rename } from "../renames.ts";

/** All that planning an undo may ask about the world. With this, planning does no I/O of its own. */
export interface Present {
  /** A file has its content's id wherever that could make it the same as an entry in the changes. */
  at(path: DiskPath): Entry;
  /** What a write to the path would replace, on a volume that ignores case. */
  namesakeOf(path: DiskPath): DiskPath | undefined;
  /** All that is in a folder now, at any depth. */
  below(folder: DiskPath): DiskPath[];
  /** Where the very same file or folder is now, with no sign of a change. */
  placeOf(entry: Entry): DiskPath | undefined;
  /** Why an entry's content cannot be had. */
  problemWith(entry: Entry): string | undefined;
  isDatabase(path: DiskPath, wanted: Entry): boolean;
  /** A process that has one of these files open. */
  userOf(paths: readonly DiskPath[]): string | undefined;
  /** `now` with the change from `base` to `wanted` made in its content. Undefined if that cannot be done. */
  merge(
    now: FileEntry,
    base: FileEntry,
    wanted: FileEntry,
    style: MergeStyle,
  ): Pick<FileEntry, "content" | "size"> | undefined;
  renamesIn(changes: readonly FileChange[]): Rename[];
}
