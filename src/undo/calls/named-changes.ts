import { basename, isAbsolute, join } from "node:path";
import type { NamedSave } from "../../store/calls.ts";
import type { Entry, FileChange, FileEntry, Position, StoredPath } from "../../store/history-format.ts";
import { fromStored } from "../../store/stored-paths.ts";
import { msLeftFor } from "../../system/deadline.ts";
import { type DiskPath, parentOf, parentsOf } from "../../system/disk-path.ts";
import { isWithin } from "../../system/folders.ts";
import { statSync } from "../../system/fs.ts";
import { markMovedIn } from "../compare/origins.ts";
import { groupTogether } from "../compare/together.ts";
import { Disk, type FolderRule, walk } from "../disk.ts";
import { ABSENT, exists, isSame, isSaved, isUntouched } from "../entry.ts";
import { megabytes } from "../scope.ts";
import { isJournal, withJournals } from "../sqlite.ts";
import { roomOnDisk, Saver } from "../state/saver.ts";
import { wasAltered } from "./held-files.ts";
import type { RecordedCall, Recorder } from "./recorder.ts";

/** Past this, held files stay as they are, and what a call has made is only seen. */
const MOST_STORED = { files: 2000, bytes: 64 << 20 };
const TIME_TO_STORE_MS = 500;

/**
 * Joins a call's named save to the changes that its checkpoints saw. The save gives the content that they lack, and the
 * changes at paths where they did not look. `elsewhere` are the paths that other steps have had since the call began.
 */
export function withNamedChanges(
  recorder: Recorder,
  call: RecordedCall,
  changes: readonly FileChange[],
  elsewhere: ReadonlySet<DiskPath>,
): FileChange[] {
  const { root, folder } = recorder.history;
  // A path that was outside the project and is now within it is the new place of a project that the call has moved.
  const stays = (path: StoredPath): boolean => !isAbsolute(path) || !isWithin(path, root);
  const entries = call.record.named.entries.filter(([path]) => stays(path));
  const named = new Map(entries.map(([path, entry]) => [fromStored(path, root), entry]));
  const store = storer(recorder);
  const linkedBytes = named
    .values()
    .reduce((sum, entry) => sum + (entry.kind === "file" && entry.isLinked ? entry.size : 0), 0);
  // A link can be put back with no room at all, while a checkpoint's copy must be written out again.
  const needsLinks = linkedBytes > 0 && linkedBytes > roomOnDisk(folder).forLarge;
  const improved = new Set<DiskPath>();
  const observed = changes.flatMap((change): FileChange[] => {
    if (change.isNamed) return [];
    const saved = improved.has(change.path) ? undefined : named.get(change.path);
    improved.add(change.path);
    if (!saved || !improves(saved, change.before, folder, needsLinks)) return [change];
    const before =
      saved.kind === "file"
        ? store.held({ ...saved, role: change.before.role })
        : { ...saved, role: change.before.role };
    return [{ ...change, before }];
  });
  // Git's own files are the checkpoint's business, unless the repository has gone and its objects were not kept.
  const gitFolders = (recorder.head.checkpoint?.state.repositories ?? []).map(({ gitDir }) => fromStored(gitDir, root));
  const kept = observed.flatMap(({ path, before }) => (before.kind === "folder" && before.keptObjects ? path : []));
  const covered = call.record.checkpoint === "none" ? [] : [...gitFolders, ...kept];

  const position = recorder.head.position;
  const own = new Map<DiskPath, FileChange>();
  const present = presentEntries(
    call.record.named.trees.filter(stays).map((path) => fromStored(path, root)),
    named,
    recorder,
  );
  for (const [path, now] of present) {
    if (improved.has(path) || elsewhere.has(path) || covered.some((top) => isWithin(path, top))) continue;
    const was = named.get(path) ?? ABSENT;
    if (isAsItWas(was, now)) continue;
    const [before, after] = [
      was.kind === "file" ? store.held(was) : was,
      now.kind === "file" ? store.present(path, now) : now,
    ];
    if (!isSame(before, after)) own.set(path, { path, position, before, after, isNamed: true });
  }
  if (own.size > 0) {
    markMovedIn([...observed, ...own.values()], { time: call.record.time, highestInode: 0 });
    group(own, named, store.held);
  }
  return [...observed, ...[...own.values()].map((change) => ({ ...change, isNamed: true }))];
}

/** A named save as the changes of a step whose end nobody sees. */
export const unseenChanges = ({ entries }: NamedSave<DiskPath>, position: Position): FileChange[] =>
  entries.map(([path, before]) => ({ path, position, before, after: { kind: "unknown" } }));

function improves(saved: Entry, seen: Entry, folder: string, needsLinks: boolean): boolean {
  if (saved.kind !== seen.kind || !isSaved(saved)) return false;
  if (saved.kind !== "file" || seen.kind !== "file") return !isSaved(seen) || seen.mode === undefined;
  if (wasAltered(saved, join(folder, saved.held ?? ""))) return false;
  if (needsLinks && saved.isLinked && isUntouched(saved, seen)) return true;
  // Of a clean file, git does not know the permissions or the inode.
  return isSaved(seen) ? !!seen.isInGit && !saved.isLinked && saved.size === seen.size : isUntouched(saved, seen);
}

function isAsItWas(was: Entry, now: Entry): boolean {
  if (was.kind !== "file" || now.kind !== "file") return isSame(was, now);
  // To link a file changes its ctime.
  return (
    isUntouched(was, now) && was.mode === now.mode && (was.changed === now.changed || !!was.isLinked || !isSaved(was))
  );
}

function presentEntries(
  trees: readonly DiskPath[],
  named: ReadonlyMap<DiskPath, Entry>,
  { scope, history: { root } }: Recorder,
): Map<DiskPath, Entry> {
  const disk = new Disk();
  const present = new Map([...named.keys()].map((path) => [path, disk.at(path)]));
  for (const tree of trees.filter((path) => disk.at(path).kind === "folder")) {
    const skips: FolderRule = (folder, names) => {
      if (named.get(folder)?.kind === "folder") return named.get(folder)?.unsaved;
      return scope.isCache(folder, names) ? "cache" : msLeftFor("walking") > 0 ? undefined : "time";
    };
    // What is in the project is the checkpoint's business, also once the project has been moved into this tree.
    const isOwn = (path: DiskPath): boolean => path !== root || tree === root;
    for (const [path, entry] of walk(tree, (folder, names) => (isOwn(folder) ? skips(folder, names) : "repository"))) {
      if (isOwn(path) && !isJournal(path)) present.set(path, entry);
    }
  }
  // On a volume that ignores case, git does not notice a clean file whose name has only changed its spelling.
  for (const [path, entry] of named) {
    const namesake = exists(entry) ? disk.namesakeOf(path) : undefined;
    if (namesake) present.set(namesake, disk.at(namesake));
  }
  for (const [path, entry] of present) if (entry.kind === "file") present.set(path, withJournals(path, entry));
  return present;
}

interface Storer {
  held(entry: FileEntry): FileEntry;
  present(path: DiskPath, entry: FileEntry): FileEntry;
}

/** Moves content into the history's pieces, where it is shared and can be compared, while that is cheap. */
function storer({ writer, scope, settings, history }: Recorder): Storer {
  const saver = new Saver(writer);
  const left = { ...MOST_STORED };
  const affords = (size: number): boolean => {
    if (left.files <= 0 || size > left.bytes || msLeftFor("copying") < TIME_TO_STORE_MS) return false;
    Object.assign(left, { files: left.files - 1, bytes: left.bytes - size });
    return true;
  };
  return {
    held(entry: FileEntry): FileEntry {
      if (!entry.held || entry.held.startsWith("held/clones/")) return entry;
      const path = join(history.folder, entry.held);
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) return { ...entry, held: undefined, unsaved: "pruned" };
      // A link to a deleted file costs nothing. One to a file that lives on would trouble programs such as gzip.
      const livesOn = entry.isLinked && stats.nlink > 1 && !wasAltered(entry, path);
      if (entry.isLinked && !livesOn) return entry;
      const unheld = { ...entry, held: undefined, isLinked: undefined };
      if (!affords(entry.size)) return entry;
      try {
        return { ...unheld, content: writer.addFile(path) };
      } catch {
        return entry;
      }
    },
    present(path: DiskPath, entry: FileEntry): FileEntry {
      if (scope.excludes(path)) return { ...entry, unsaved: "excluded" };
      const fits = entry.size <= megabytes(settings.maxFileMegabytes) && affords(entry.size);
      return fits ? saver.save(path, entry) : { ...entry, unsaved: "large" };
    },
  };
}

function group(
  own: Map<DiskPath, FileChange>,
  named: ReadonlyMap<DiskPath, Entry>,
  store: (entry: FileEntry) => FileEntry,
): void {
  const names = Map.groupBy(new Set([...named.keys(), ...own.keys()]), parentOf);
  const gitFolders = new Set(
    own.keys().flatMap((path) => parentsOf(path).filter((parent) => basename(parent) === ".git")),
  );
  groupTogether(own, {
    gitFolders: [...gitFolders],
    namesIn: (folder) => names.get(folder)?.map((path) => basename(path)) ?? [],
    unchanged: (top) =>
      named
        .entries()
        .filter(([path, entry]) => isWithin(path, top) && exists(entry) && !own.has(path))
        .map(([path, entry]) => [path, entry.kind === "file" ? store(entry) : entry]),
  });
}
