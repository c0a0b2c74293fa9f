import type { GitState, Stash } from "../../store/snapshot-format.ts";
import type { Bytes } from "../../system/byte-paths.ts";
import { existsSync } from "../../system/fs.ts";
import { Git } from "./client.ts";
import { readPack } from "./objects.ts";
import { indexOf, indexValue, settingsOf, stashStack, valueOfRef } from "./state.ts";

/** Brings back the objects, and then the refs, index entries and stashes that need them. */
export function restoreGit(state: GitState, packs: readonly string[]): void {
  const git = new Git(state.repository);
  for (const pack of packs) if (existsSync(pack)) readPack(git, pack);
  for (const { name, value } of state.refs) {
    const present = valueOfRef(git, name);
    if (present !== value) setRef(git, name, value);
    // A branch's settings come and go with it.
    if (present === null && value !== null) restoreSettings(git, settingsOf([name], state.config));
  }
  restoreIndex(git, state.index);
  if (state.stashes) restoreStashes(git, state.stashes.stack, state.stashes.concerned);
}

function setRef(git: Git, name: Bytes, value: Bytes | null): void {
  if (value === null) {
    git.run(["update-ref", "--no-deref", "-d", name]);
    git.attempt(["config", "--local", "--remove-section", name.replace("refs/heads/", "branch.")]);
  } else if (value.startsWith("ref: ")) git.run(["symbolic-ref", "-m", "rtk undo", name, value.slice(5)]);
  else {
    // Fails if older history, which the step left to other refs, has been pruned since.
    git.run(["rev-list", "--quiet", "--objects", "--missing=allow-promisor", value, "--not", "--all"]);
    git.run(["update-ref", "--no-deref", "-m", "rtk undo", name, value]);
  }
}

function restoreSettings(git: Git, settings: GitState["config"] = []): void {
  const once = new Map(settings.map((setting) => [setting.join("\n"), setting])).values();
  const unset = [...once].filter(([key]) => git.attempt(["config", "--local", "--get-all", key]) === undefined);
  for (const [key, value] of unset) git.run(["config", "--local", "--add", key, value]);
}

function restoreIndex(git: Git, wanted: GitState["index"]): void {
  const current = indexOf(
    git,
    wanted.map(({ path }) => path),
  );
  // Removals come first, since a file may have taken the place of a folder.
  const removals: string[] = [];
  const lines = wanted.flatMap(({ path, stages, intentToAdd }, at) => {
    if (indexValue(current[at]) === indexValue(wanted[at])) return [];
    // Mode 0 takes every stage of a path out.
    removals.push(
      ...(current[at]?.stages.slice(0, 1).map((stage) => `${stage.replace(/^\d+/, "0")}\t${path}\0`) ?? []),
    );
    return intentToAdd ? [] : stages.map((stage) => `${stage}\t${path}\0`);
  });
  const input = removals.join("") + lines.join("");
  if (input !== "") git.run(["update-index", "-z", "--index-info"], { input });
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
