import { join } from "node:path";
import type { Config } from "../../config/config.ts";
import { logError } from "../../store/error-log.ts";
import type { Change, Checkpoint, FileState, GitChange } from "../../store/step-format.ts";
import type { ProjectStore } from "../../store/steps.ts";
import type { Bytes } from "../../system/byte-paths.ts";
import { isWithin } from "../../system/folders.ts";
import { Copier } from "../copier.ts";
import { ABSENT, isSame, isUnseen, parentsOf, stateReader, wasBornAfter } from "../file-state.ts";
import type { Git } from "../git/client.ts";
import { blobSizes, storeBlobs } from "../git/objects.ts";
import { SUBMODULE_MODE } from "../git/state.ts";
import { Exclusions, megabytes } from "../left-out.ts";
import { type EntryPair, entryPairs, gitChange } from "./git-change.ts";
import { checkoutMode } from "./index-scan.ts";
import { gitOf } from "./status.ts";

const LINK_MODE = "120000";

export interface Difference {
  changes: Change[];
  git: GitChange[];
}

export interface Comparison {
  store: ProjectStore;
  settings: Config["undo"];
  before: Checkpoint;
  after: Checkpoint;
  /** Paths whose earlier state is known from elsewhere. */
  isCovered(path: Bytes): boolean;
  /** The folders that were saved with all that they hold. */
  trees: readonly Bytes[];
}

/** What changed between two checkpoints. What the changed files held while they were clean goes into the store. */
export function compareCheckpoints(comparison: Comparison): Difference {
  const { store, before, after, isCovered, trees } = comparison;
  const [earlier, later] = [before.repository, after.repository];
  if (!earlier) return { changes: fileChanges(comparison, undefined, new Map()), git: [] };
  try {
    const git = later?.identity === earlier.identity ? gitOf(store.project) : undefined;
    if (git && later) {
      const pairs = entryPairs(git, earlier, later);
      // Then the index and the refs come back as files.
      const isSavedWhole = isCovered(earlier.gitDir) && trees.some((tree) => isWithin(earlier.gitDir, tree));
      const change = !isSavedWhole && gitChange(git, [earlier, later], [...pairs.values()], store.folder);
      return { changes: fileChanges(comparison, git, pairs), git: change ? [change] : [] };
    }
  } catch (error) {
    logError("taking a checkpoint", error, "git");
  }
  // With git's history gone or unreadable, only what the first checkpoint saved itself can be told and brought back.
  const changes = fileChanges({ ...comparison, after: { ...after, files: {} } }, undefined, new Map());
  const history: Change = { path: earlier.gitDir, before: { kind: "folder", leftOut: "repository" }, after: ABSENT };
  return { changes: isCovered(earlier.gitDir) ? changes : [...changes, history], git: [] };
}

function fileChanges(comparison: Comparison, git: Git | undefined, pairs: ReadonlyMap<Bytes, EntryPair>): Change[] {
  const { store, settings, before, after, isCovered } = comparison;
  const copier = new Copier(store.folder, after);
  const exclusions = new Exclusions(store.project, settings);
  const largest = megabytes(settings.maxFileMegabytes);
  const stateOf = stateReader();
  const present = (path: Bytes): FileState => {
    const state = after.files[path] ?? stateOf(path);
    if (state.kind !== "file" || state.hash || state.leftOut) return state;
    return copier.identify(path, exclusions.mark(path, state), largest);
  };
  const isNew = (state: FileState): boolean => wasBornAfter(state, before.time);

  const tracked = new Map([...pairs].map(([name, pair]) => [join(store.project, name), pair]));
  const changes = new Map<Bytes, Change & { after: FileState }>();
  const clean: CleanFile[] = [];
  for (const path of new Set([...Object.keys(before.files), ...Object.keys(after.files), ...tracked.keys()])) {
    if (isCovered(path)) continue;
    const [was, is, pair] = [before.files[path], present(path), tracked.get(path)];
    const [mode, blob] = pair?.before.stages[0]?.split(" ") ?? [];
    const change = { path, before: was ?? ABSENT, after: is, role: was?.role ?? is.role };
    if (!was && mode && blob) {
      // In a sparse checkout, a file that git does not miss was not there before either.
      const isSparse =
        is.kind === "absent" && !after.files[path] && pair?.after.stages.length && mode !== SUBMODULE_MODE;
      if (isSparse) continue;
      clean.push({ change, mode, blob });
    } else if (!was && (isUnseen(path, before.files) || (before.partial && !isNew(is)))) continue;
    changes.set(path, change);
  }
  if (git) fillFromGit(git, clean, { copier, exclusions, largest });
  for (const [path, change] of changes) if (isSame(change.before, change.after)) changes.delete(path);
  if (before.repository) addFolders(changes, { ...comparison, present, isNew });
  return [...changes.values()];
}

interface CleanFile {
  change: Change & { after: FileState };
  mode: string;
  blob: string;
}

/** A blob that is too large or too late for the store is still named, so that an undo can ask git for it. */
function fillFromGit(
  git: Git,
  files: readonly CleanFile[],
  { copier, exclusions, largest }: { copier: Copier; exclusions: Exclusions; largest: number },
): void {
  const regular = files.filter(({ mode }) => mode !== SUBMODULE_MODE && mode !== LINK_MODE);
  const sizes = blobSizes(
    git,
    regular.flatMap(({ change, blob }) => (exclusions.excludes(change.path) ? [] : blob)),
  );
  const affordable = new Map([...sizes].filter(([, size]) => size <= largest && copier.reserve(size)));
  const hashes = storeBlobs(git, affordable, copier.folder, copier.deadline);
  for (const { change, mode, blob } of files) {
    if (mode === SUBMODULE_MODE) change.before = { kind: "folder", leftOut: "repository" };
    else if (mode === LINK_MODE) change.before = { kind: "link", target: git.run(["cat-file", "blob", blob]) };
    else {
      // Git knows only whether a file may be run. The other permissions have most likely stayed.
      const usual = checkoutMode(mode);
      const { kind, mode: now = usual } = change.after;
      const kept = kind === "file" && ((now ^ usual) & 0o100) === 0 ? now : usual;
      const leftOut = exclusions.excludes(change.path) ? "excluded" : undefined;
      change.before = { kind: "file", mode: kept, size: sizes.get(blob) ?? 0, blob, hash: hashes.get(blob), leftOut };
    }
  }
}

/** Git tells neither of folders that hold tracked files nor of empty ones, so they are worked out from the files. */
function addFolders(
  changes: Map<Bytes, Change & { after: FileState }>,
  context: Comparison & { present(path: Bytes): FileState; isNew(state: FileState): boolean },
): void {
  const { store, before, isCovered, present, isNew } = context;
  const foldersAbove = (end: "before" | "after"): Set<Bytes> => {
    const paths = [...changes.values()].filter(
      (change) => change[end].kind !== "absent" && change.role !== "operation",
    );
    const folders = new Set(paths.flatMap(({ path }) => [...parentsOf(path)]));
    const isUnknown = (path: Bytes): boolean => !before.files[path] && !isCovered(path) && path !== store.project;
    return new Set([...folders].filter((path) => isWithin(path, store.project) && isUnknown(path)));
  };
  const [existed, exist] = [foldersAbove("before"), foldersAbove("after")];
  let someWent = [...changes.values()].some(({ before, after }) => before.kind === "folder" && after.kind !== "folder");
  for (const path of existed) {
    const after = present(path);
    if (after.kind === "folder") changes.delete(path);
    else changes.set(path, { path, before: { kind: "folder" }, after });
    someWent ||= after.kind !== "folder";
  }
  for (const path of exist.union(changes).difference(existed)) {
    const after = present(path);
    if (after.kind !== "folder" || before.files[path] || (changes.get(path)?.before ?? ABSENT).kind !== "absent")
      continue;
    // An old folder under a new name was moved. An undo removes a folder only if it is empty.
    if (isNew(after) || someWent) changes.set(path, { path, before: ABSENT, after, role: after.role });
    else changes.delete(path);
  }
}
