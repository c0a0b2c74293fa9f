import { readJsonContent } from "../../store/content.ts";
import type { IndexEntry, RepositoryState, TrackedPath } from "../../store/history-format.ts";
import type { Bytes } from "../../system/byte-paths.ts";
import type { Git } from "../git/client.ts";
import { indexValue, NOT_IN_INDEX } from "../git/index-entries.ts";
import { listTree, stagesOf, treeEntry } from "../git/status.ts";

/** A tracked path at both ends. */
export interface TrackedPair {
  before: IndexEntry;
  after: IndexEntry;
  /** Whether the entry differed from the commit. */
  wasStaged: boolean;
  isStaged: boolean;
  /** Git calls the file clean at both ends, and a scan of the index has found since that it cannot vouch for it. */
  isNewlyUnvouched: boolean;
}

type Committed = [before: string | undefined, after: string | undefined];

/**
 * For every tracked path that may differ between two states of a repository. All others are as committed in both.
 * Where there is no repository at one end, that is every path. `reader` gives a git that has the commits.
 */
export function trackedPairs(
  folder: string,
  reader: (sample: string) => Git,
  before: RepositoryState | undefined,
  after: RepositoryState | undefined,
): Map<Bytes, TrackedPair> {
  const moved = committedChanges(reader, before?.head, after?.head);
  const byName = (paths: readonly TrackedPath[] = []): Map<Bytes, TrackedPath> =>
    new Map(paths.map((path) => [path.name, path]));
  const unvouchedIn = (state: RepositoryState | undefined): Map<Bytes, TrackedPath> =>
    byName(state?.unvouched ? readJsonContent(folder, state.unvouched) : []);
  const [changedBefore, changedAfter, hiddenBefore] = [
    byName(before?.changed),
    byName(after?.changed),
    unvouchedIn(before),
  ];
  const hiddenAfter = before?.unvouched === after?.unvouched ? hiddenBefore : unvouchedIn(after);
  const names = new Set([...changedBefore.keys(), ...changedAfter.keys(), ...moved.keys()]);
  const hiddenValue = (hidden: Map<Bytes, TrackedPath>, name: Bytes): string =>
    indexValue(hidden.get(name) ?? NOT_IN_INDEX);
  for (const name of hiddenBefore === hiddenAfter ? [] : [...hiddenBefore.keys(), ...hiddenAfter.keys()]) {
    if (hiddenValue(hiddenBefore, name) !== hiddenValue(hiddenAfter, name)) names.add(name);
  }

  const pairs = new Map<Bytes, TrackedPair>();
  for (const name of names) {
    const [first, second] = [changedBefore.get(name), changedAfter.get(name)];
    const hidden = hiddenBefore.get(name) ?? hiddenAfter.get(name);
    const unmoved = (first ?? second) ? (first ?? second)?.committed : hidden?.stages[0]?.replace(/ 0$/, "");
    const [was, is] = moved.get(name) ?? [before?.head ? unmoved : undefined, after?.head ? unmoved : undefined];
    const entryOf = (
      path: TrackedPath | undefined,
      committed: string | undefined,
      flagged?: TrackedPath,
    ): IndexEntry => {
      return { stages: path?.stages ?? stagesOf(committed), flags: path?.flags ?? flagged?.flags };
    };
    const [earlier, later] = [entryOf(first, was, hiddenBefore.get(name)), entryOf(second, is, hiddenAfter.get(name))];
    pairs.set(name, {
      before: earlier,
      after: later,
      wasStaged: earlier.stages.join() !== stagesOf(was).join(),
      isStaged: later.stages.join() !== stagesOf(is).join(),
      isNewlyUnvouched: !first && !second && was === is && !hiddenBefore.has(name),
    });
  }
  return pairs;
}

function committedChanges(
  reader: (sample: string) => Git,
  before: string | null | undefined,
  after: string | null | undefined,
): Map<Bytes, Committed> {
  const only = before ?? after;
  if (!only || before === after) return new Map();
  if (!before || !after) {
    const files = [...listTree(reader(only), only)];
    return new Map(files.map(([name, entry]) => [name, before ? [entry, undefined] : [undefined, entry]]));
  }
  const raw = reader(before).run(["diff-tree", "-r", "-z", "--no-renames", before, after]);
  return new Map(
    raw
      .matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]*)\0/g)
      .map(([, oldMode, newMode, oldId, newId, name = ""]) => [
        name,
        [treeEntry(oldMode, oldId), treeEntry(newMode, newId)],
      ]),
  );
}
