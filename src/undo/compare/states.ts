import { type ContentWriter, DamagedContent } from "../../store/content.ts";
import { logError } from "../../store/error-log.ts";
import type { Checkpoint } from "../../store/head.ts";
import type { Difference, Entry, FileChange, Position, RepositoryChange } from "../../store/history-format.ts";
import { fromStored } from "../../store/stored-paths.ts";
import type { Bytes } from "../../system/byte-paths.ts";
import { OutOfTime } from "../../system/deadline.ts";
import { childOf, type DiskPath, parentOf } from "../../system/disk-path.ts";
import { isWithin } from "../../system/folders.ts";
import { Disk } from "../disk.ts";
import { ABSENT, CLOCK_TICK_MS, exists, isSame, UNKNOWN } from "../entry.ts";
import type { Git } from "../git/client.ts";
import { allKeptObjects, objectReader } from "../git/kept-objects.ts";
import type { UndoScope } from "../scope.ts";
import type { Records } from "../state/records.ts";
import { cleanEntry, completeCleanFiles } from "./clean-files.ts";
import {
  type GitFolderFacts,
  pairRepositories,
  type RepositoryPair,
  sortOutGitsFiles,
  withLostSettings,
} from "./git-folders.ts";
import { addUntoldFolders, foldMovedFolders, markMovedIn } from "./origins.ts";
import { repositoryChange } from "./repository-change.ts";
import { groupTogether } from "./together.ts";
import { type TrackedPair, trackedPairs } from "./tracked.ts";
import { differingEntries, type EntryPair } from "./trees.ts";

export interface Comparison {
  records: Records;
  writer: ContentWriter;
  scope: UndoScope;
  position: Position;
  before: Checkpoint;
  /** It has just been taken, so the disk is still as it saw it. */
  after: Checkpoint;
}

/** What changed between two checkpoints. Where that cannot be told, the whole project counts as changed and not saved. */
export function compareStates(comparison: Comparison): Difference {
  const { before, after, records, position } = comparison;
  // Two equal states say nothing of the folders for which neither had time.
  const isAsItWas = after.unlooked.length === 0 && JSON.stringify(before.state) === JSON.stringify(after.state);
  if (isAsItWas) return { files: [], git: [] };
  try {
    return new StateComparer(comparison).difference();
  } catch (error) {
    logError("taking a checkpoint", error);
    return unwatched(records.history.root, position, error instanceof OutOfTime ? "time" : "damaged");
  }
}

export function unwatched(path: DiskPath, position: Position, unsaved: "time" | "damaged"): Difference {
  return { files: [{ path, position, before: { kind: "folder", unsaved }, after: UNKNOWN }], git: [] };
}

class StateComparer {
  private readonly root: DiskPath;
  private readonly disk = new Disk();
  private readonly changes = new Map<DiskPath, FileChange>();
  private readonly repositories: RepositoryPair[];

  constructor(private readonly comparison: Comparison) {
    const { records, before, after } = comparison;
    this.root = records.history.root;
    this.repositories = pairRepositories(before.state, after.state, this.root);
  }

  difference(): Difference {
    const { records, writer, scope, before, after, position } = this.comparison;
    const pairs = differingEntries(records, before.state, after.state);
    const tracked = new Map<DiskPath, TrackedPair>();
    const git = this.repositories.flatMap((repository) => this.compareRepository(repository, tracked) ?? []);
    for (const path of tracked.keys()) {
      if (!pairs.has(path)) pairs.set(path, [this.lookUp(before, path), this.lookUp(after, path)]);
    }
    const appeared = new Map<DiskPath, Entry>();
    for (const [path, pair] of pairs) this.addChange(path, pair, tracked.get(path), appeared);
    for (const stored of after.unlooked) {
      const path = fromStored(stored, this.root);
      if (!this.changes.has(path) && this.lookUp(before, path)?.kind === "folder")
        this.set(path, { kind: "folder", unsaved: "time" }, UNKNOWN);
    }
    completeCleanFiles([...this.changes.values()], this.reader, writer, scope);
    for (const { path, before, after } of this.changes.values()) if (isSame(before, after)) this.changes.delete(path);

    const { repositories } = this;
    const facts: GitFolderFacts = {
      repositories,
      position,
      folder: records.history.folder,
      earlierEntry: (path) => this.lookUp(before, path),
    };
    const gitFolders = sortOutGitsFiles(this.changes, facts);
    if (this.repositories.length > 0) {
      addUntoldFolders(this.changes, {
        root: this.root,
        start: before,
        appeared,
        isInEarlierTree: (path) => (this.lookUp(before, path) ?? ABSENT).kind !== "absent",
        present: (path) => this.disk.at(path),
        changeOf: (path, before, after) => ({ path, position, before, after }),
      });
    }
    foldMovedFolders(this.changes);
    markMovedIn([...this.changes.values()], before);
    groupTogether(this.changes, {
      gitFolders,
      namesIn: (folder) => this.namesIn(folder),
      unchanged: (path) => this.below(path),
    });
    const files = [...this.changes.values()].map(withoutRecords);
    return { files, git: withLostSettings(git, files, facts) };
  }

  private readonly reader = (sample: string): Git => {
    const { folder } = this.comparison.records.history;
    const live = this.repositories.map(({ places }) => childOf(places.commonDir, "objects"));
    return objectReader(folder, [...new Set(live), ...allKeptObjects(folder)], sample);
  };

  private lookUp({ state }: Checkpoint, path: DiskPath): Entry | undefined {
    try {
      return this.comparison.records.lookUp(state, path);
    } catch (error) {
      if (error instanceof DamagedContent) return UNKNOWN;
      throw error;
    }
  }

  private set(path: DiskPath, before: Entry, after: Entry): void {
    this.changes.set(path, { path, position: this.comparison.position, before, after });
  }

  /** Adds its tracked paths that may have changed to `tracked`. */
  private compareRepository(
    { places, before, after }: RepositoryPair,
    tracked: Map<DiskPath, TrackedPair>,
  ): RepositoryChange | undefined {
    const { records, position } = this.comparison;
    if ([this.comparison.before, this.comparison.after].some((end) => isUnlooked(this.lookUp(end, places.workTree))))
      return undefined;
    const pairs = trackedPairs(records.history.folder, this.reader, before, after);
    for (const [name, pair] of pairs) {
      const path = childOf(places.workTree, name);
      const other = tracked.get(path);
      // A file may have passed from one repository to another.
      const side = (end: "before" | "after"): TrackedPair["before"] => (other?.[end].stages.length ? other : pair)[end];
      tracked.set(path, { ...pair, before: side("before"), after: side("after") });
    }
    const change =
      before && after && repositoryChange({ places, before, after, pairs }, records.history.folder, this.reader);
    return change && { ...change, position };
  }

  private addChange(
    path: DiskPath,
    [was, is]: EntryPair,
    tracked: TrackedPair | undefined,
    appeared: Map<DiskPath, Entry>,
  ): void {
    if (was?.kind === "unknown" || (is?.kind === "unknown" && was?.kind !== "folder")) return;
    const after = is ?? this.presentOf(path, tracked, was);
    const before = was ?? (tracked ? cleanEntry(tracked.before, after) : ABSENT);
    const { time } = this.comparison.before;
    const isOld = after.kind === "file" && (after.changed ?? time) < time - CLOCK_TICK_MS;
    // Such a file has come into the tree, and is as it was: git has failed, or can no longer vouch for it.
    if (!was && before.kind === "file" && isOld && (tracked?.isNewlyUnvouched || !tracked?.after.stages.length)) return;
    if (!was && !exists(before) && after.kind === "folder" && this.isUntold(path)) appeared.set(path, after);
    else if (!isSame(before, after)) this.set(path, before, after);
  }

  /** For a path that the later tree lacks. */
  private presentOf(path: DiskPath, tracked: TrackedPair | undefined, was: Entry | undefined): Entry {
    const now = this.disk.at(path);
    if (now.kind !== "file") return now;
    const clean = tracked && cleanEntry(tracked.after, now);
    if (clean?.kind === "file") return { ...now, content: clean.content, isInGit: true };
    // Git knows it under another spelling, or it has come since the checkpoint.
    return was ? { ...now, unsaved: "busy" } : ABSENT;
  }

  /** Whether the earlier state could lack a folder at this path though it was there. */
  private isUntold(path: DiskPath): boolean {
    const isInGitFolder = this.lookUp(this.comparison.after, path)?.role === "git";
    const isInside = ({ places, before }: RepositoryPair): boolean => !!before && isWithin(path, places.workTree);
    if (isInGitFolder || !this.repositories.some(isInside)) return false;
    const parent = this.lookUp(this.comparison.before, parentOf(path));
    if (!parent) return !this.changes.has(parentOf(path));
    return parent.kind === "folder" && !!parent.isPartial;
  }

  private namesIn(folder: DiskPath): Bytes[] {
    const { records, before, after } = this.comparison;
    return [before, after].flatMap((end) => {
      const entry = this.lookUp(end, folder);
      return entry?.kind === "folder" && entry.record && entry.unsaved !== "damaged"
        ? [...records.read(entry.record).keys()]
        : [];
    });
  }

  private below(path: DiskPath): [DiskPath, Entry][] {
    const entry = this.lookUp(this.comparison.after, path);
    return entry && exists(entry) ? [[path, entry], ...this.comparison.records.below(path, entry)] : [];
  }
}

const isUnlooked = (entry: Entry | undefined): boolean =>
  entry?.kind === "unknown" || (entry?.kind === "folder" && !entry.record);

/** A step must not keep a state's records from being pruned. */
function withoutRecords(change: FileChange): FileChange {
  const bare = (entry: Entry): Entry =>
    entry.kind === "folder" ? { ...entry, record: undefined, isPartial: undefined } : entry;
  return { ...change, before: bare(change.before), after: bare(change.after) };
}
