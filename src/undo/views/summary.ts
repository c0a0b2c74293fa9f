import type { Difference, FileChange, RefChange, RepositoryChange, Step } from "../../store/history-format.ts";
import type { Bytes } from "../../system/byte-paths.ts";
import { netChanges, stashesOf } from "../changes.ts";
import { exists, isOpaque, roleOf } from "../entry.ts";
import { isOperationFile, nameInGitFolder } from "../git/git-files.ts";
import { exactRenames } from "../renames.ts";
import { count, refName, shownPath, someOf } from "../words.ts";

const REFS_SHOWN = 3;

/** `saved`: nobody saw what became of it. */
export type Verb = "deleted" | "changed" | "created" | "saved";

export function verbOf({ before, after }: FileChange): Verb {
  if (after.kind === "unknown") return isOpaque(before) ? "changed" : "saved";
  if (!exists(before)) return "created";
  return exists(after) ? "changed" : "deleted";
}

/** A step's changes to the user's own files, one for each path. */
export const ownChanges = (files: readonly FileChange[]): FileChange[] =>
  netChanges(files).filter((change) => roleOf(change) !== "git" && (exists(change.before) || exists(change.after)));

/** What a step did, in one short line. Paths are given from `cwd`. */
export function summarise(step: Difference, cwd: Bytes): string {
  const own = ownChanges(step.files);
  const renames = exactRenames(own);
  const renamed = new Set(renames.flat());
  const byVerb = Map.groupBy(
    own.filter((change) => !renamed.has(change)),
    verbOf,
  );
  const [first] = renames;
  const example =
    first && `${shownPath(first[0].path, cwd)} to ${shownPath(first[1].path, cwd)}${renames.length > 1 ? ", ..." : ""}`;
  const parts = (["deleted", "changed", "created", "saved"] as const).flatMap((verb) => {
    const some = byVerb.get(verb);
    // The folders that a rename has emptied or made go without saying.
    const isImplied = first && some?.every(({ before, after }) => before.kind === "folder" || after.kind === "folder");
    return some && !isImplied ? `${verb} ${filesIn(some, cwd)}` : [];
  });
  const pathsWith = (isGone: boolean): Bytes[] =>
    own.flatMap((change) =>
      change.before.unsaved && (change.before.unsaved === "pruned") === isGone ? change.path : [],
    );
  const [unsaved, gone] = [pathsWith(false), pathsWith(true)];
  return [
    ...parts,
    ...(first ? [`renamed ${count(renames.length, "file")} (${example})`] : []),
    ...gitWords(step, cwd),
    ...(unsaved.length > 0 ? [`not saved: ${someOf(unsaved, cwd)}`] : []),
    ...(gone.length > 0 ? [`cleared out: ${someOf(gone, cwd)}`] : []),
  ].join("; ");
}

/** Folders are named only where no file is, or where they stand for all that they hold. */
export function filesIn(changes: readonly Pick<FileChange, "path" | "before" | "after">[], cwd: Bytes): string {
  type Some = typeof changes;
  const isFolder = ({ before, after }: Some[number]): boolean =>
    [before, after].every(({ kind }) => kind !== "file" && kind !== "link");
  const files = changes.filter((change) => !isFolder(change));
  const folders = changes.filter((change) => isFolder(change) && (change.before.unsaved || change.after.unsaved));
  const named = (label: string, some: Some): string[] => {
    const paths = some.map(({ path }) => path).sort();
    return paths.length > 0 ? [`${count(paths.length, label)} (${someOf(paths, cwd)})`] : [];
  };
  return [...named("file", files), ...named("folder", files.length > 0 ? folders : changes)].join(" and ");
}

/** What happened in git, such as "deleted branch topic". */
export function gitWords({ files, git }: Difference, cwd: Bytes): string[] {
  const own = netChanges(files).filter((change) => roleOf(change) === "git");
  const whole = own.filter(({ path, together }) => path === together);
  const loose = own.filter(({ together }) => !together);
  const operation = loose.filter(({ path }) => isOperationFile(nameInGitFolder(path)));
  const settings = loose.filter((change) => !operation.includes(change) && change.after.kind !== "folder");
  const refs = git.flatMap(({ refs }) => refs.map(refWords));
  const damaged = own.flatMap(({ together }) =>
    together && !whole.some(({ path }) => path === together) ? together : [],
  );
  return [
    ...new Set([
      ...whole.map((change) => `${verbOf(change)} the repository in ${someOf([change.path], cwd)}`),
      ...damaged.map((path) => `changed the repository in ${someOf([path], cwd)}`),
      ...refs.slice(0, REFS_SHOWN),
      ...(refs.length > REFS_SHOWN ? [`changed ${count(refs.length - REFS_SHOWN, "more ref")}`] : []),
      ...stashWords(git),
      ...(git.some(({ index, refs }) => index.length > 0 && refs.length === 0) ? ["changed what was staged"] : []),
      ...operation.slice(0, 1).map(({ after }) => `${exists(after) ? "left" : "ended"} a merge or rebase in progress`),
      ...(settings.length > 0 && refs.length === 0
        ? [
            `changed ${someOf(
              settings.map(({ path }) => path),
              cwd,
            )}`,
          ]
        : []),
    ]),
  ];
}

export function refWords({ name, before, after }: RefChange): string {
  if (after === undefined) return `saved ${refName(name)}`;
  if (name === "HEAD")
    return after?.startsWith("ref: ")
      ? `switched to ${refName(after.slice("ref: ".length))}`
      : `moved HEAD to ${after?.slice(0, 7)}`;
  return `${before === null ? "created" : after === null ? "deleted" : "moved"} ${refName(name)}`;
}

const stashWords = (git: RepositoryChange[]): string[] =>
  (["dropped", "made"] as const).flatMap((fate) => {
    const { length } = stashesOf({ git }, fate);
    return length > 0 ? `${fate} ${count(length, "stash", "stashes")}` : [];
  });

/** Whether it holds a change that another call may have made instead. */
export const isShared = ({ files, git }: Step): boolean =>
  git.some((change) => change.isShared) || files.some((change) => change.isShared && roleOf(change) !== "generated");
