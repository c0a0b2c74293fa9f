import { basename } from "node:path";
import type { Entry, FileChange } from "../store/history-format.ts";
import type { DiskPath } from "../system/disk-path.ts";
import { type Contents, linesOf } from "./contents.ts";
import { exists } from "./entry.ts";

/** As git has it. */
const LEAST_SIMILARITY = 0.5;
const MOST_PAIRS_COMPARED = 2500;
const LARGEST_COMPARED = 1 << 20;

export type Rename = [deleted: FileChange, created: FileChange];

const isDeletion = ({ before, after }: FileChange): boolean =>
  before.kind === "file" && before.role !== "git" && after.kind === "absent";

const isCreation = ({ before, after }: FileChange): boolean => !exists(before) && after.kind === "file";

/** Among changes that were made together, the files that went on under another name, perhaps with some edits. */
export function renamesIn(changes: readonly FileChange[], contents: Contents): Rename[] {
  // An inode may be used again at once, but not with the same time of birth.
  const byInode = pairedBy(changes, (_, { identity }) => (identity?.endsWith("-0") ? undefined : identity));
  const renames = [...byInode, ...exactRenames(without(changes, byInode))];
  const left = new Set(without(changes, renames));
  const [deleted, created] = [[...left].filter(isDeletion), [...left].filter(isCreation)];
  if (deleted.length * created.length > MOST_PAIRS_COMPARED) return renames;
  for (const [, from, to] of bySimilarity(deleted, created, contents)) {
    if (!left.has(from) || !left.has(to)) continue;
    renames.push([from, to]);
    left.delete(from);
    left.delete(to);
  }
  return renames;
}

/** Those with no edit, which are found without reading any file. Of several alike, those that keep their name go together. */
export function exactRenames(changes: readonly FileChange[]): Rename[] {
  const contentOf = (_: FileChange, entry: Entry): string | undefined =>
    entry.kind === "file" && entry.size > 0 ? entry.content : undefined;
  const moved = pairedBy(changes, (change, entry) => contentOf(change, entry)?.concat(basename(change.path)));
  return [...moved, ...pairedBy(without(changes, moved), contentOf)];
}

function pairedBy(
  changes: readonly FileChange[],
  keyOf: (change: FileChange, entry: Entry) => string | undefined,
): Rename[] {
  const deleted = Map.groupBy(changes.filter(isDeletion), (change) => keyOf(change, change.before));
  deleted.delete(undefined);
  return (deleted.size > 0 ? changes.filter(isCreation) : []).flatMap((to): Rename[] => {
    const from = deleted.get(keyOf(to, to.after))?.shift();
    return from ? [[from, to]] : [];
  });
}

function without(changes: readonly FileChange[], renames: readonly Rename[]): FileChange[] {
  const paired = new Set(renames.flat());
  return changes.filter((change) => !paired.has(change));
}

function bySimilarity(deleted: FileChange[], created: FileChange[], contents: Contents): [number, ...Rename][] {
  if (deleted.length === 0 || created.length === 0) return [];
  contents.fetch([...deleted.map(({ before }) => before), ...created.map(({ after }) => after)]);
  const linesIn = (entry: Entry): string[] => linesOf(contents.text(entry, LARGEST_COMPARED) ?? "");
  const later = created.map((change) => ({ change, lines: linesIn(change.after) }));
  const pairs = deleted.flatMap((from) => {
    const earlier = linesIn(from.before);
    return later.map(({ change, lines }): [number, ...Rename] => [similarity(earlier, lines), from, change]);
  });
  return pairs.filter(([score]) => score >= LEAST_SIMILARITY).sort(([a], [b]) => b - a);
}

/** The share of the larger text's bytes that are in lines which both have. */
function similarity(a: readonly string[], b: readonly string[]): number {
  const left = new Map<string, number>();
  for (const line of a) left.set(line, (left.get(line) ?? 0) + 1);
  let shared = 0;
  for (const line of b) {
    if (left.get(line)) shared += line.length;
    left.set(line, Math.max(0, (left.get(line) ?? 0) - 1));
  }
  const lengthOf = (lines: readonly string[]): number => lines.reduce((sum, line) => sum + line.length, 0);
  return shared / Math.max(1, lengthOf(a), lengthOf(b));
}

/** The other name of a file that these changes renamed: its new one, or going `back` its old one. */
export function renamed(
  path: DiskPath,
  changes: readonly FileChange[],
  contents: Contents,
  way: "on" | "back",
): DiskPath | undefined {
  const [own, other] = way === "on" ? ([0, 1] as const) : ([1, 0] as const);
  const change = changes.find(
    (candidate) => candidate.path === path && !exists(candidate[way === "on" ? "after" : "before"]),
  );
  if (!change) return undefined;
  const together = changes.filter(({ position }) => position === change.position);
  return renamesIn(together, contents).find((rename) => rename[own] === change)?.[other].path;
}
