import type { GitState } from "../../store/snapshot-format.ts";
import type { GitChange, IndexEntry, RepositoryState } from "../../store/step-format.ts";
import type { Bytes } from "../../system/byte-paths.ts";
import type { Git } from "../git/client.ts";
import { storePack } from "../git/objects.ts";
import { emptyTree, indexValue, SUBMODULE_MODE, settingsOf } from "../git/state.ts";
import { stagesOf, treeEntry } from "./status.ts";

/** A path's index entries at both ends of a step. */
export interface EntryPair {
  before: IndexEntry;
  after: IndexEntry;
  /** Whether the entry differed from the commit. */
  wasStaged: boolean;
  isStaged: boolean;
}

/** For every tracked path that may differ between two checkpoints. All others are as committed in both. */
export function entryPairs(git: Git, before: RepositoryState, after: RepositoryState): Map<Bytes, EntryPair> {
  const moved = before.head === after.head ? new Map<Bytes, Committed>() : committedChanges(git, before, after);
  const [earlier, later] = [before, after].map(({ entries }) => new Map(entries.map((entry) => [entry.path, entry])));
  const pairs = new Map<Bytes, EntryPair>();
  for (const path of new Set([...before.entries, ...after.entries].map(({ path }) => path)).union(moved)) {
    const [first, second] = [earlier?.get(path), later?.get(path)];
    const unmoved = (first ?? second)?.committed;
    const [was, is] = moved.get(path) ?? [unmoved, unmoved];
    const entryOf = (entry: IndexEntry | undefined, committed: string | undefined): IndexEntry => {
      return { path, stages: entry?.stages ?? stagesOf(committed), intentToAdd: entry?.intentToAdd ?? false };
    };
    const pair = { before: entryOf(first, was), after: entryOf(second, is) };
    const wasStaged = indexValue(pair.before) !== stagesOf(was).join();
    pairs.set(path, { ...pair, wasStaged, isStaged: indexValue(pair.after) !== stagesOf(is).join() });
  }
  return pairs;
}

type Committed = [before: string | undefined, after: string | undefined];

function committedChanges(git: Git, before: RepositoryState, after: RepositoryState): Map<Bytes, Committed> {
  const trees = [before, after].map(({ head }) => head ?? emptyTree(git));
  const raw = git.run(["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=dirty", ...trees]);
  const changes = raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]*)\0/g);
  return new Map(
    changes.map(([, oldMode, newMode, oldId, newId, path = ""]) => [
      path,
      [treeEntry(oldMode, oldId), treeEntry(newMode, newId)],
    ]),
  );
}

/** What a step did to the index, `HEAD`, branches and stashes. The objects that it left behind go into the store. */
export function gitChange(
  git: Git,
  [before, after]: readonly [RepositoryState, RepositoryState],
  pairs: readonly EntryPair[],
  folder: string,
): GitChange | undefined {
  const index = pairs.filter((pair) => indexValue(pair.before) !== indexValue(pair.after));
  const valueIn = ({ branch, head, branches }: RepositoryState, name: Bytes): Bytes | null =>
    name === "HEAD" ? (branch ? `ref: ${branch}` : head) : (branches[name] ?? null);
  // Other branches may have been moved from other worktrees.
  const own = ["HEAD", before.branch ?? [], after.branch ?? []].flat();
  const deleted = Object.keys(before.branches).filter((name) => name !== "refs/stash" && !after.branches[name]);
  const moved = [...own, ...deleted].filter((name) => valueIn(before, name) !== valueIn(after, name));
  const [had, has] = [new Set(before.stashes.map(({ oid }) => oid)), new Set(after.stashes.map(({ oid }) => oid))];
  const concerned = [...had.symmetricDifference(has)];
  if (index.length === 0 && moved.length === 0 && concerned.length === 0) return undefined;

  // Where `HEAD` stood is kept even if it did not move, so that an undo can tell that commits have been made since.
  const movesHead = index.length > 0 || moved.some((name) => own.includes(name));
  const names = [...new Set([...(movesHead ? own : []), ...deleted])];
  const stateAt = (state: RepositoryState, end: "before" | "after"): GitState => ({
    repository: git.repository,
    index: index.map((pair) => pair[end]),
    refs: names.map((name) => ({ name, value: valueIn(state, name) })),
    stashes: concerned.length > 0 ? { stack: state.stashes, concerned } : undefined,
    config: settingsOf(deleted, state.branchSettings),
  });

  const tips = moved.flatMap((name) => valueIn(before, name)?.match(/^\w+$/)?.[0] ?? []);
  const surviving = [after.head ?? [], ...Object.values(after.branches)].flat().map((oid) => `^${oid}`);
  const dropsCommits =
    tips.length > 0 &&
    git.run(["rev-list", "-1", "--stdin"], { input: `${[...tips, ...surviving].join("\n")}\n` }) !== "";
  const dropped = [...(dropsCommits ? tips : []), ...had.difference(has)];
  const stages = index.flatMap((pair) => (pair.wasStaged ? pair.before.stages : []));
  const blobs = stages.flatMap((stage) => (stage.startsWith(SUBMODULE_MODE) ? [] : (stage.split(" ")[1] ?? [])));
  // `git add` and `git commit -a` replace staged content too, but by a later version of it.
  const unstages = before.head === after.head && index.some(({ wasStaged, isStaged }) => wasStaged && !isStaged);
  return {
    before: stateAt(before, "before"),
    after: stateAt(after, "after"),
    pack: storePack(git, [...blobs, ...dropped, ...(dropped.length > 0 ? surviving : [])], folder),
    loses: unstages || dropped.length > 0 || deleted.length > 0,
  };
}
