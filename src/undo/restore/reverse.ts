import type { Entry, FileChange, FileEntry } from "../../store/history-format.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import { chainsOf } from "../changes.ts";
import { ABSENT, exists, hasSameContent, isSame, roleOf } from "../entry.ts";
import type { MergeStyle } from "../merge.ts";
import type { Present } from "./present.ts";

/** What a path comes to when its changes are taken out of the present. */
export interface Reversal {
  /** Oldest first. */
  chain: FileChange[];
  /** With later edits kept. If they are in the way, the entry before the oldest change. */
  wanted: Entry;
  /** The change that later edits are in the way of. */
  overlaps?: FileChange | undefined;
  hasMarkers?: boolean;
}

/** A three-way merge for each change, newest first. Conflict markers are written where `takesMarkers` says so. */
export function reverseChanges(
  changes: readonly FileChange[],
  present: Present,
  takesMarkers: (path: DiskPath) => boolean,
): Map<DiskPath, Reversal> {
  const reversals = new Map<DiskPath, Reversal>();
  const pending = new Map<number, FileChange[]>();
  for (const [path, chain] of chainsOf(changes)) {
    const now = present.at(path);
    reversals.set(path, { chain, wanted: now });
    for (const change of stillToReverse(chain, now)) {
      if (!pending.has(change.position)) pending.set(change.position, []);
      pending.get(change.position)?.push(change);
    }
  }
  const merge = (change: FileChange, now: Entry, before: Entry, reversal: Reversal): Entry | undefined => {
    const clean = merged(present, now, change.after, before, roleOf(change) === "git" ? "union" : "clean");
    const marked =
      !clean && takesMarkers(change.path) ? merged(present, now, change.after, before, "markers") : undefined;
    if (marked) Object.assign(reversal, { hasMarkers: true });
    return clean ?? marked;
  };
  for (const [, together] of [...pending].sort(([a], [b]) => b - a)) {
    const wantedAt = ({ path }: FileChange): Entry => reversals.get(path)?.wanted ?? ABSENT;
    const done = new Set<FileChange>();
    // Edits that were made under a file's new name go back with it to the old one.
    const isEdited = (change: FileChange): boolean =>
      !exists(change.before) && wantedAt(change).kind === "file" && !isSame(wantedAt(change), change.after);
    for (const [from, to] of together.some(isEdited) ? present.renamesIn(together) : []) {
      const [source, target] = [reversals.get(from.path), reversals.get(to.path)];
      if (!source || !target || source.overlaps || target.overlaps || exists(source.wanted) || !isEdited(to)) continue;
      const entry = merge(to, target.wanted, from.before, source);
      if (!entry) continue;
      [source.wanted, target.wanted] = [entry, ABSENT];
      done.add(from).add(to);
    }
    for (const change of together) {
      const reversal = reversals.get(change.path);
      if (!reversal || reversal.overlaps || done.has(change)) continue;
      const { before, after } = change;
      const now = reversal.wanted;
      // A folder that is there again, as after a try that was killed, may still lack its permissions.
      const isBackAsFolder = now.kind === "folder" && before.kind === "folder";
      if (after.kind === "unknown" || isAlike(now, after) || isBackAsFolder) reversal.wanted = before;
      else if (!isAlike(now, before)) {
        const entry = change.together ? undefined : merge(change, now, before, reversal);
        if (entry) reversal.wanted = entry;
        else Object.assign(reversal, { wanted: reversal.chain[0]?.before, overlaps: change });
      }
    }
  }
  return reversals;
}

/** The agent's own rewind, or an undo that was killed, may have put the file back to before some of the changes. */
function stillToReverse(chain: readonly FileChange[], now: Entry): readonly FileChange[] {
  const last = chain.at(-1);
  if (!last || last.after.kind === "unknown" || isAlike(now, last.after) || now.kind === "folder") return chain;
  const reached = chain.findIndex(({ before }) => isSame(now, before));
  return reached < 0 ? chain : chain.slice(0, reached);
}

/** A folder's permissions are no work that an undo could overwrite. */
const isAlike = (a: Entry, b: Entry): boolean => isSame(a, b) || (a.kind === "folder" && b.kind === "folder");

function merged(present: Present, now: Entry, base: Entry, wanted: Entry, style: MergeStyle): FileEntry | undefined {
  if (now.kind !== "file" || base.kind !== "file" || wanted.kind !== "file") return undefined;
  const mode = base.mode === wanted.mode || wanted.mode === undefined ? now.mode : wanted.mode;
  if (hasSameContent(base, wanted) || hasSameContent(now, wanted)) return { ...now, mode };
  if (hasSameContent(now, base)) return { ...wanted, mode };
  const text = present.merge(now, base, wanted, style);
  return text && { kind: "file", mode, role: wanted.role, content: text.content, size: text.size };
}
