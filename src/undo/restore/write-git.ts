import type { IndexFlag, Stash } from "../../store/history-format.ts";
import { keyOf } from "../../store/location.ts";
import type { Bytes } from "../../system/byte-paths.ts";
import { childOf, type DiskPath } from "../../system/disk-path.ts";
import { UserError } from "../../system/errors.ts";
import { entryAt } from "../disk.ts";
import { asLines, Git, repositoryAt } from "../git/client.ts";
import { linkObjects } from "../git/kept-objects.ts";
import { readRefs, readStashes, SUBMODULE_MODE } from "../git/status.ts";
import type { GitPlan } from "./plan-git.ts";

export const UNLIMITED = { deadline: Infinity, bytes: Infinity };

/** Sets the refs, index entries and stashes, once the repository has the objects that they need. */
export function writeGit(plan: GitPlan, kept: readonly DiskPath[]): void {
  const git = new Git(plan);
  if (!hasObjects(git, plan)) {
    // The repository's own come first. Others are those of a repository in whose place it stands, or of an old release.
    const hasAll = [true, false].some(
      (onlyOwn) => restoreObjects(plan.workTree, kept, onlyOwn) && hasObjects(git, plan),
    );
    if (!hasAll) throw new UserError("the commits that it needs are gone from git, and no longer in the store");
  }
  for (const { name, after } of plan.refs) setRef(git, name, after);
  restoreIndex(git, plan.index);
  if (plan.stashes) restoreStashes(git, plan.stashes.wanted);
}

/** Links kept objects back into the repository at `workTree`. False if there is none. */
export function restoreObjects(workTree: DiskPath, kept: readonly DiskPath[], onlyOwn: boolean): boolean {
  const places = repositoryAt(workTree);
  if (!places) return false;
  const objects = childOf(places.commonDir, "objects");
  const own = `/${keyOf(entryAt(objects).identity)}`;
  for (const source of kept.filter((path) => path.endsWith(own) || !onlyOwn)) {
    linkObjects(source, objects, { ...UNLIMITED, folderMode: 0o777 });
  }
  return true;
}

function hasObjects(git: Git, { refs, index, stashes }: GitPlan): boolean {
  const blobs = index.flatMap(({ after }) => after.stages.filter((stage) => !stage.startsWith(SUBMODULE_MODE)));
  const ids = [
    ...refs.flatMap(({ after }) => after?.match(/^\w+$/)?.[0] ?? []),
    ...(stashes?.wanted.map(({ oid }) => oid) ?? []),
    ...blobs.map((stage) => stage.split(" ")[1] ?? ""),
  ];
  const check = ["rev-list", "--quiet", "--objects", "--missing=allow-promisor", "--stdin", "--not", "--all"];
  if (ids.length === 0) return true;
  // With `--missing`, git from 2.45 on passes over a missing object that it is given by name.
  const lacksOne = git.run(["cat-file", "--batch-check", "--buffer"], { input: asLines(ids) }).includes(" missing\n");
  return !lacksOne && git.attempt(check, { input: asLines(ids) }) !== undefined;
}

function setRef(git: Git, name: Bytes, value: Bytes | null): void {
  if (value === null) git.run(["update-ref", "--no-deref", "-d", name]);
  else if (value.startsWith("ref: ")) git.run(["symbolic-ref", "-m", "rtk undo", name, value.slice("ref: ".length)]);
  else git.run(["update-ref", "--no-deref", "-m", "rtk undo", name, value]);
}

function restoreIndex(git: Git, changes: GitPlan["index"]): void {
  const flagged = (flag: IndexFlag): Bytes[] =>
    changes.flatMap(({ name, after }) => (after.flags?.includes(flag) ? name : []));
  const intended = flagged("intent-to-add");
  const sample = changes.flatMap(({ before, after }) => [...before.stages, ...after.stages])[0]?.split(" ")[1];
  const nothing = sample ?? git.run(["hash-object", "--stdin"]).trimEnd();
  // Mode 0 takes every stage of a path out. That comes first, since a file may have taken the place of a folder.
  const removals = changes.map(({ name }) => `0 ${nothing} 0\t${name}\0`);
  const additions = changes.flatMap(({ name, after }) =>
    intended.includes(name) ? [] : after.stages.map((stage) => `${stage}\t${name}\0`),
  );
  if (changes.length > 0)
    git.run(["update-index", "-z", "--index-info"], { input: [...removals, ...additions].join("") });
  for (const flag of ["skip-worktree", "assume-unchanged"] as const) {
    const input = flagged(flag)
      .map((name) => `${name}\0`)
      .join("");
    if (input) git.run(["update-index", `--${flag}`, "-z", "--stdin"], { input });
  }
  if (intended.length > 0)
    git.attempt(["add", "--force", "--intent-to-add", "--", ...intended.map((name) => `:(literal)${name}`)]);
}

function restoreStashes(git: Git, wanted: readonly Stash[]): void {
  const holds = (stack: readonly Stash[], { oid }: Stash): boolean => stack.some((stash) => stash.oid === oid);
  const before = readStashes(git, readRefs(git));
  // An expired reflog leaves the ref behind, and git makes no entry for a stash at which the ref already stands.
  if (before.length === 0) setRef(git, "refs/stash", null);
  // Git can only add on top, so all above the lowest missing one are added again, before their old entries go.
  const added = wanted.slice(0, wanted.findLastIndex((stash) => !holds(before, stash)) + 1);
  for (const { oid, message } of added.toReversed()) git.run(["stash", "store", "--quiet", "-m", message, oid]);
  const stack = readStashes(git, readRefs(git));
  for (const [position, stash] of [...stack.entries()].reverse()) {
    if (!holds(wanted, stash) || holds(stack.slice(0, position), stash))
      git.run(["stash", "drop", "--quiet", `stash@{${position}}`]);
  }
}
