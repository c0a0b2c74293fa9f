import { readContent } from "../../store/content.ts";
import type {
  Entry,
  FileChange,
  Position,
  RepositoryChange,
  RepositoryState,
  State,
} from "../../store/history-format.ts";
import { fromStored } from "../../store/stored-paths.ts";
import { statsOf } from "../../system/byte-paths.ts";
import { childOf, type DiskPath, nameWithin, parentsOf } from "../../system/disk-path.ts";
import { isWithin } from "../../system/folders.ts";
import { roleOf, UNKNOWN } from "../entry.ts";
import type { RepositoryPlaces } from "../git/client.ts";
import { isOperationFile, isSettingFile } from "../git/git-files.ts";
import { objectReader } from "../git/kept-objects.ts";

// What a step keeps of the changes to git's own files.

/** One repository at both ends. If another has taken its place, that is a second one. */
export interface RepositoryPair {
  places: RepositoryPlaces;
  before: RepositoryState | undefined;
  after: RepositoryState | undefined;
}

export interface GitFolderFacts {
  repositories: readonly RepositoryPair[];
  position: Position;
  /** The history's. */
  folder: string;
  earlierEntry(path: DiskPath): Entry | undefined;
}

export function pairRepositories(before: State, after: State, root: DiskPath): RepositoryPair[] {
  const pairs = new Map<string, RepositoryPair>();
  const pairOf = (state: RepositoryState): RepositoryPair => {
    const places = {
      workTree: fromStored(state.workTree, root),
      gitDir: fromStored(state.gitDir, root),
      commonDir: fromStored(state.commonDir, root),
    };
    const key = [state.workTree, state.gitDir, state.identity].join("\0");
    return pairs.getOrInsert(key, { places, before: undefined, after: undefined });
  };
  for (const state of before.repositories) pairOf(state).before = state;
  for (const state of after.repositories) pairOf(state).after = state;
  return [...pairs.values()];
}

/**
 * Drops the changes to git's files that a `RepositoryChange` stands for. Gives the git folders that came, went or broke,
 * outermost first. All their changes stay, since git cannot be asked to restore them.
 */
export function sortOutGitsFiles(changes: Map<DiskPath, FileChange>, facts: GitFolderFacts): DiskPath[] {
  const whole = new Set<DiskPath>();
  const owners = facts.repositories
    .flatMap((pair) => [pair.places.gitDir, pair.places.commonDir].map((top) => ({ top, ...pair })))
    .sort((a, b) => b.top.length - a.top.length);
  for (const { path } of [...changes.values()].filter((change) => roleOf(change) === "git")) {
    const owner = owners.find(({ top }) => isWithin(path, top));
    const top = owner?.top ?? parentsOf(path).find((parent) => parent.endsWith("/.git"));
    if (!top) continue;
    const name = nameWithin(path, top);
    const worktree = /^worktrees\/[^/]+/.exec(name)?.[0];
    if (!owner?.before || !owner.after) whole.add(top);
    else if (worktree && !statsOf(childOf(top, worktree))) whole.add(childOf(top, worktree));
    else if (!isOperationFile(name) && !isSettingFile(name)) changes.delete(path);
  }
  for (const { places, before, after } of facts.repositories) {
    // Git can no longer read a repository whose folder of objects is still there, and perhaps empty.
    const path = childOf(places.commonDir, "objects");
    const objects = before?.head && !after && !changes.has(path) ? facts.earlierEntry(path) : undefined;
    if (objects?.kind !== "folder" || hasCommit(path, before?.head ?? "", facts.folder)) continue;
    changes.set(path, { path, position: facts.position, before: objects, after: UNKNOWN });
    whole.add(places.commonDir);
  }
  return [...whole].sort((a, b) => a.length - b.length);
}

const hasCommit = (objects: DiskPath, commit: string, folder: string): boolean =>
  objectReader(folder, [objects], commit).attempt(["cat-file", "-e", `${commit}^{tree}`]) !== undefined;

/** To take lines out of `.git/config`, or a hook out of `hooks/`, is a loss as well. */
export function withLostSettings(
  git: readonly RepositoryChange[],
  files: readonly FileChange[],
  { repositories, position, folder }: GitFolderFacts,
): RepositoryChange[] {
  const linesOf = (entry: Entry): Set<string> =>
    new Set(entry.kind === "file" && entry.content ? readContent(folder, entry.content).toString().split("\n") : []);
  const marked = new Map(git.map((change) => [change.gitDir, change]));
  for (const { workTree, gitDir, commonDir } of repositories.map(({ places }) => places)) {
    const isSetting = ({ path, together }: FileChange): boolean =>
      !together && isWithin(path, commonDir) && isSettingFile(nameWithin(path, commonDir));
    if (files.filter(isSetting).every(({ before, after }) => linesOf(before).isSubsetOf(linesOf(after)))) continue;
    marked.set(gitDir, { workTree, gitDir, position, refs: [], index: [], ...marked.get(gitDir), loses: true });
  }
  return [...marked.values()];
}
