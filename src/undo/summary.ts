import { relative } from "node:path";
import type { Change, GitChange, Step } from "../store/step-format.ts";
import { type Bytes, toText } from "../system/byte-paths.ts";
import { isWithin } from "../system/folders.ts";

const NAMES_SHOWN = 3;

/** `saved`: nobody saw what became of it. */
export type Verb = "deleted" | "changed" | "created" | "saved";

export function verbOf({ before, after }: Change): Verb {
  if (!after) return "saved";
  if (before.kind === "absent") return "created";
  return after.kind === "absent" ? "deleted" : "changed";
}

/** What a step did, in one short line. Paths are given from `cwd`. */
export function summarise({ changes, git }: Pick<Step, "changes" | "git">, cwd: Bytes): string {
  const own = changes.filter(({ role, before, after }) => role !== "operation" && (after || before.kind !== "absent"));
  const byVerb = Map.groupBy(own, verbOf);
  const parts = (["deleted", "changed", "created", "saved"] as const).flatMap((verb) => {
    const some = byVerb.get(verb);
    return some ? `${verb} ${filesIn(some, cwd)}` : [];
  });
  const inGit = gitParts(git, changes);
  const unsaved = own.flatMap(({ path, before }) => (before.leftOut ? path : []));
  return [
    ...parts,
    ...(inGit ? [`${git.some(({ after }) => !after) ? "saved" : "changed"} ${inGit}`] : []),
    ...(unsaved.length > 0 ? [`not saved: ${someOf(unsaved, cwd)}`] : []),
  ].join("; ");
}

/** Folders are named only where no file is, or where they stand for all that they hold. */
export function filesIn(changes: readonly Change[], cwd: Bytes): string {
  const isFolder = ({ before, after }: Change): boolean =>
    [before, after].every((state) => state?.kind !== "file" && state?.kind !== "link");
  const files = changes.filter((change) => !isFolder(change));
  const folders = changes.filter((change) => isFolder(change) && (change.before.leftOut || change.after?.leftOut));
  const named = (label: string, some: readonly Change[]): string[] => {
    const paths = some.map(({ path }) => path).sort();
    return paths.length > 0 ? [`${count(paths.length, label)} (${someOf(paths, cwd)})`] : [];
  };
  return [...named("file", files), ...named("folder", files.length > 0 ? folders : changes)].join(" and ");
}

/** The parts of a repository that differ between the ends of these changes. */
export function gitParts(git: readonly GitChange[], changes: readonly Change[]): string {
  const refs = git.flatMap(({ before, after }) =>
    before.refs.filter(({ value }, at) => value !== after?.refs[at]?.value).map(({ name }) => refName(name)),
  );
  const stashes = new Set(git.flatMap(({ before }) => before.stashes?.concerned ?? []));
  return [
    ...new Set(refs),
    ...(git.some(({ before }) => before.index.length > 0) ? ["what was staged"] : []),
    ...(stashes.size > 0 ? [count(stashes.size, "stash", "stashes")] : []),
    ...(changes.some(({ role }) => role === "operation") ? ["the merge or rebase in progress"] : []),
  ].join(", ");
}

export const refName = (name: Bytes): string => oneLine(toText(name.replace("refs/heads/", "branch ")));

export const count = (number: number, one: string, many = `${one}s`): string =>
  `${number} ${number === 1 ? one : many}`;

export function someOf(paths: readonly Bytes[], cwd: Bytes): string {
  const names = paths.slice(0, NAMES_SHOWN).map((path) => shownPath(path, cwd));
  return [...names, ...(paths.length > NAMES_SHOWN ? ["..."] : [])].join(", ");
}

export const shownPath = (path: Bytes, cwd: Bytes): string =>
  oneLine(toText(isWithin(path, cwd) ? relative(cwd, path) || "." : path));

/** A name may hold a newline or a terminal's escape codes. */
export const oneLine = (text: string): string =>
  text.replace(/\p{Cc}/gu, (char) =>
    char === "\n" ? "\\n" : `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
