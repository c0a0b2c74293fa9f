import type { GitState } from "../store/snapshot-format.ts";
import type { CallRecord, Change, Checkpoint, FileState, GitChange, NamedSave, Role } from "../store/step-format.ts";
import type { ProjectStore } from "../store/steps.ts";
import type { Bytes } from "../system/byte-paths.ts";
import { isWithin } from "../system/folders.ts";
import type { Difference } from "./checkpoint/compare.ts";
import { Copier } from "./copier.ts";
import { ABSENT, isSame, isUnseen, stateReader, walk } from "./file-state.ts";
import { indexValue, presentState } from "./git/state.ts";
import { Exclusions, megabytes } from "./left-out.ts";

/** A named save as the changes of a step whose end nobody saw. */
export const unseenChanges = ({ files, git }: NamedSave): Difference => ({
  changes: Object.entries(files).map(([path, before]) => ({ path, before })),
  git,
});

/** What has become of the files that a call named. `after` is the checkpoint at its end. */
export function namedChanges(
  record: CallRecord,
  store: ProjectStore,
  after: Checkpoint | undefined,
): Map<Bytes, Change> {
  const { named, settings, checkpoint } = record;
  const exclusions = new Exclusions(store.project, settings);
  const copier = new Copier(store.folder, after);
  const stateOf = stateReader();
  const present = new Map(Object.keys(named.files).map((path) => [path, stateOf(path)]));
  for (const tree of named.trees) {
    for (const [path, state] of walk(tree, exclusions.ofFolder.bind(exclusions), stateOf(tree))) {
      if (named.files[path] || !isUnseen(path, named.files)) present.set(path, state);
    }
  }
  // A deletion by name is never a mere rebuild, whatever the files are called.
  const roleOf = (path: Bytes, state: FileState): Role | undefined => {
    const { role } = checkpoint?.files[path] ?? after?.files[path] ?? {};
    const isRewritten = state.kind === "file" && !named.trees.some((tree) => isWithin(path, tree));
    return role === "operation" || isRewritten ? role : undefined;
  };
  const changes = new Map<Bytes, Change>();
  for (const [path, state] of present) {
    const before = named.files[path] ?? ABSENT;
    if (before.kind === "file" && !before.hash && isSame(before, state)) continue;
    const now = copier.identify(path, exclusions.mark(path, state), megabytes(settings.maxFileMegabytes));
    if (!isSame(before, now)) changes.set(path, { path, before, after: now, role: roleOf(path, now) });
  }
  return changes;
}

/** Nothing if the command left that part of the repository alone. */
export function withItsEnd(change: GitChange): GitChange[] {
  const valuesOf = ({ index, refs, stashes }: GitState): string =>
    JSON.stringify([index.map(indexValue), refs, stashes?.stack.filter(({ oid }) => stashes.concerned.includes(oid))]);
  const { index, refs, stashes } = change.before;
  // The objects of a removed worktree go with its files.
  if (index.length === 0 && refs.length === 0 && !stashes) return [{ ...change, loses: false }];
  try {
    const after = presentState(change.before)?.state;
    return after && valuesOf(after) === valuesOf(change.before) ? [] : [{ ...change, after }];
  } catch {
    return [change];
  }
}
