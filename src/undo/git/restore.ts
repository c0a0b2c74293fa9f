import type { GitState, Stash } from "../../store/snapshot-format.ts";
import { statsOf } from "../../system/byte-paths.ts";
import type { GitLoss } from "../loss/loss.ts";
import { Git } from "./client.ts";
import { readPack } from "./objects.ts";
import { captureGit, indexOf, stashStack, valueOfRef } from "./state.ts";

/** What restoring a state would overwrite. */
export function currentState({ repository, index, refs, stashes }: GitState): GitLoss[] {
  const nothingToOverwrite = index.length === 0 && refs.length === 0 && !stashes;
  if (nothingToOverwrite || !statsOf(repository.gitDir)) return [];
  const parts = { paths: index.map(({ path }) => path), refs: refs.map(({ name }) => name) };
  const git = new Git(repository);
  const surviving = refs.flatMap(({ value }) => (value && git.resolve(`${value}^{commit}`)) || []);
  return [captureGit(git, { ...parts, stashes: stashes?.concerned, surviving })];
}

/** Brings back the objects, and then the refs, index entries and stashes that need them. */
export function restoreGit(state: GitState, pack: string): void {
  const git = new Git(state.repository);
  readPack(git, pack);
  for (const { name, value } of state.refs) {
    if (valueOfRef(git, name) === value) continue;
    if (value === null) git.run(["update-ref", "--no-deref", "-d", name]);
    else if (value.startsWith("ref: ")) git.run(["symbolic-ref", "-m", "rtk undo", name, value.slice(5)]);
    else {
      // Fails if older history, which the snapshot left to other refs, has been pruned since.
      git.run(["rev-list", "--quiet", "--objects", "--missing=allow-promisor", value, "--not", "--all"]);
      git.run(["update-ref", "--no-deref", "-m", "rtk undo", name, value]);
    }
  }
  const unset = state.config?.filter(([key]) => git.attempt(["config", "--local", "--get-all", key]) === undefined);
  for (const [key, value] of unset ?? []) git.run(["config", "--local", "--add", key, value]);
  restoreIndex(git, state.index);
  if (state.stashes) restoreStashes(git, state.stashes.stack, state.stashes.concerned);
}

function restoreIndex(git: Git, wanted: GitState["index"]): void {
  const current = indexOf(
    git,
    wanted.map(({ path }) => path),
  );
  const lines = wanted.flatMap(({ path, stages, intentToAdd }, at) => {
    if (JSON.stringify(current[at]) === JSON.stringify(wanted[at])) return [];
    // Mode 0 takes every stage of a path out.
    const removal = current[at]?.stages.slice(0, 1).map((stage) => stage.replace(/^\d+/, "0")) ?? [];
    return [...removal, ...(intentToAdd ? [] : stages)].map((stage) => `${stage}\t${path}\0`);
  });
  if (lines.length > 0) git.run(["update-index", "-z", "--index-info"], { input: lines.join("") });
  const intended = wanted.flatMap(({ path, intentToAdd }) => (intentToAdd ? `:(literal)${path}` : []));
  if (intended.length > 0) git.attempt(["add", "--force", "--intent-to-add", "--", ...intended]);
}

/** Gives each stash its old place. Stashes that were made since stay on top. */
function restoreStashes(git: Git, saved: readonly Stash[], concerned: readonly string[]): void {
  const holds = (stack: readonly Stash[], { oid }: Stash): boolean => stack.some((stash) => stash.oid === oid);
  const drop = (position: number): string => git.run(["stash", "drop", "--quiet", `stash@{${position}}`]);
  const before = stashStack(git);
  const wanted = [
    ...before.filter((stash) => !holds(saved, stash) && !concerned.includes(stash.oid)),
    ...saved.filter((stash) => concerned.includes(stash.oid) || holds(before, stash)),
  ];
  // Git can only add on top, so all above the lowest missing one are added again, before their old entries go.
  const added = wanted.slice(0, wanted.findLastIndex((stash) => !holds(before, stash)) + 1);
  for (const { oid, message } of added.toReversed()) git.run(["stash", "store", "--quiet", "-m", message, oid]);
  const stack = stashStack(git);
  for (const [position, stash] of [...stack.entries()].reverse()) {
    if (!holds(wanted, stash) || holds(stack.slice(0, position), stash)) drop(position);
  }
}
