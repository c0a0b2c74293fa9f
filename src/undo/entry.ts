import type { Entry, FileChange, FileEntry, Role } from "../store/history-format.ts";

export const ABSENT: Entry = { kind: "absent" };
export const UNKNOWN: Entry = { kind: "unknown" };

/** Files are compared by their content's id, or lacking one by inode, size and time. What nobody saw is like nothing. */
export function isSame(a: Entry, b: Entry): boolean {
  return (
    hasSameContent(a, b) && (a.kind === "link" || a.mode === b.mode || a.mode === undefined || b.mode === undefined)
  );
}

export function hasSameContent(a: Entry, b: Entry): boolean {
  if (a.kind === "link") return b.kind === "link" && a.target === b.target;
  if (a.kind === "folder" && b.kind === "folder") return !(isOpaque(a) || isOpaque(b)) || a.identity === b.identity;
  if (a.kind !== "file" || b.kind !== "file") return a.kind === b.kind && a.kind !== "unknown";
  return a.content && b.content ? a.content === b.content : isUntouched(a, b);
}

/** A folder that stands for all that it holds, so that another in its place is a loss. A cache is none. */
export const isOpaque = (entry: Entry): boolean =>
  entry.kind === "folder" && (!!entry.keptObjects || (!!entry.unsaved && entry.unsaved !== "cache"));

/** Whether two entries are of the same file, perhaps renamed, with no sign that it was written to. */
export const isUntouched = (a: FileEntry, b: FileEntry): boolean =>
  a.identity !== undefined &&
  a.identity === b.identity &&
  a.modified === b.modified &&
  a.journals === b.journals &&
  // With its journals applied, a saved database has another size than its file.
  (a.size === b.size || a.journals !== undefined);

export const isSaved = (entry: Entry): boolean =>
  entry.kind === "file" ? !entry.unsaved && !!(entry.content ?? entry.held) : !entry.unsaved;

export const exists = ({ kind }: Entry): boolean => kind !== "absent" && kind !== "unknown";

/** Zero where the file system does not tell. */
export const birthOf = ({ identity = "" }: Entry): number => Number(identity.split("-")[1] ?? 0);

export const inodeOf = ({ identity = "" }: Entry): number => Number.parseInt(identity, 10);

/** File times can lag this far behind the clock. */
export const CLOCK_TICK_MS = 10;

export const roleOf = ({ before, after }: Pick<FileChange, "before" | "after">): Role | undefined =>
  exists(before) ? before.role : after.role;
