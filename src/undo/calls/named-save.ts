import { basename, dirname } from "node:path";
import type { NamedSave } from "../../store/calls.ts";
import { type KnownFolder, readHints } from "../../store/head.ts";
import type { History } from "../../store/histories.ts";
import type { Entry, FileEntry, StoredPath, Unsaved } from "../../store/history-format.ts";
import { toStored } from "../../store/stored-paths.ts";
import { statsOf, toText } from "../../system/byte-paths.ts";
import { msLeftFor } from "../../system/deadline.ts";
import { type DiskPath, diskPath, parentOf } from "../../system/disk-path.ts";
import { UserError } from "../../system/errors.ts";
import { Disk, type FolderRule, walk } from "../disk.ts";
import { ABSENT, isSaved, isUntouched } from "../entry.ts";
import { databaseOf } from "../journals.ts";
import type { Target } from "../loss/loss.ts";
import { megabytes, Scope, type UndoSettings } from "../scope.ts";
import { isJournal, withJournals } from "../sqlite.ts";
import { isSettled } from "../state/fill.ts";
import { Records } from "../state/records.ts";
import { roomOnDisk } from "../state/saver.ts";
import { Holder } from "./held-files.ts";

const MOST_NAMED_FILES = 1_000_000;
/** Up to here files are copied, since a hard link does not keep a file from being written to. */
const QUICK_COPY = { files: 200, bytes: 16 << 20 };
/** For all that a line only mentions, and most likely leaves alone. */
export const WATCHED = { seen: 20_000, files: 2000, bytes: 64 << 20, ms: 2000 };
const SLOWEST_BYTES_PER_MS = 200_000;

interface Wanted {
  path: DiskPath;
  entry: FileEntry;
  target: Target;
}

/** Holds what a call is about to destroy, under its token. Throws if it cannot, unless the target is optional. */
export function saveNamed(
  targets: readonly Target[],
  history: History,
  token: string,
  settings: UndoSettings,
): NamedSave<DiskPath> {
  const scope = new Scope(history.root, settings);
  const { entries, trees, wanted } = look(targets, scope, savedLookUp(history));
  const holder = new Holder(history.folder, token);
  const [required, optional] = [
    wanted.filter(({ target }) => !target.isOptional),
    wanted.filter(({ target }) => target.isOptional),
  ];
  for (const [path, entry] of holdRequired(required, holder, history, settings)) entries.set(path, entry);
  for (const [path, entry] of holdOptional(optional, holder, history, settings)) entries.set(path, entry);
  const isDestructive = targets.some(({ path, isOptional }) => !isOptional && entries.has(diskPath(path)));
  return { entries: [...entries], trees, isDestructive };
}

function look(
  targets: readonly Target[],
  scope: Scope,
  saved: (path: DiskPath, entry: FileEntry) => FileEntry | undefined,
) {
  const [entries, trees, wanted] = [new Map<DiskPath, Entry>(), new Set<DiskPath>(), new Map<DiskPath, Wanted>()];
  const disk = new Disk();
  let watched = 0;
  const skipsWatched: FolderRule = (folder, names) => {
    if (scope.isCache(folder, names) || basename(folder) === ".git") return "cache";
    if (watched + names.length > WATCHED.seen) return "many";
    watched += names.length;
    return undefined;
  };
  const skipsCaches: FolderRule = (folder, names) => (scope.isCache(folder, names) ? "cache" : undefined);
  // What must be saved comes last, and so has the last word on a path.
  for (const target of targets.toSorted((a, b) => Number(!a.isOptional) - Number(!b.isOptional))) {
    const typed = disk.namesakeOf(diskPath(target.path)) ?? diskPath(target.path);
    const start = isJournal(typed) ? (databaseOf(typed) ?? typed) : typed;
    const first = disk.at(start);
    if (first.kind === "absent" && !target.mayAppear) continue;
    const isTree = target.recursive && !target.unsaved;
    if (isTree) trees.add(start);
    const found = isTree ? walk(start, target.isOptional ? skipsWatched : skipsCaches) : [[start, first] as const];
    for (const [path, seen] of found) {
      if (entries.size >= MOST_NAMED_FILES) throw new UserError(`it touches more than ${MOST_NAMED_FILES} files`);
      if (seen.unsaved === "unreadable" && !target.isOptional) throw new UserError(`${toText(path)} cannot be read`);
      checkTime(target);
      const database = databaseOf(path);
      if (database && isJournal(path)) {
        const entry = withJournals(database, disk.at(database));
        if (entry.kind === "file" && entry.journals) want(database, entry, target);
      } else if (seen.kind === "file") want(path, path === start ? withJournals(path, seen) : seen, target);
      else entries.set(path, target.unsaved && seen.kind === "folder" ? { ...seen, unsaved: target.unsaved } : seen);
    }
  }
  return { entries, trees: [...trees], wanted: [...wanted.values()] };

  function want(path: DiskPath, seen: Entry, target: Target): void {
    const earlier = entries.get(path);
    const entry = earlier?.kind === "file" && earlier.journals ? withJournals(path, seen) : seen;
    if (entry.kind !== "file") return;
    const unsaved = target.unsaved ?? (scope.excludes(path) ? "excluded" : undefined);
    const known = unsaved ? { ...entry, unsaved } : saved(path, entry);
    const other = wanted.get(path)?.target;
    entries.set(path, known ?? entry);
    if (known) wanted.delete(path);
    else
      wanted.set(path, {
        path,
        entry,
        target: { ...target, unlinked: target.unlinked && (!other || !!other.unlinked || !!other.isWatched) },
      });
  }
}

function checkTime({ isOptional }: Target, ms = 0): void {
  if (!isOptional && msLeftFor("naming") < ms) throw new UserError("saving it would take longer than the agent waits");
}

/** Finds the files that the latest checkpoint has saved as they are now. */
function savedLookUp(history: History): (path: DiskPath, entry: FileEntry) => FileEntry | undefined {
  const records = new Records(history);
  let folders: Map<StoredPath, KnownFolder> | undefined;
  return (path, entry) => {
    folders ??= new Map(readHints(history)?.folders);
    const folder = folders.get(toStored(parentOf(path), history.root));
    try {
      const known = folder && records.read(folder.record).get(basename(path));
      const isAsSaved =
        known?.kind === "file" && isSaved(known) && known.changed === entry.changed && isUntouched(known, entry);
      return isAsSaved && isSettled(entry, folder?.time ?? 0) ? known : undefined;
    } catch {
      // The checkpoint that follows deals with the damage.
      return undefined;
    }
  };
}

const sizeOf = (files: readonly Wanted[]): number => files.reduce((sum, { entry }) => sum + entry.size, 0);

function* holdRequired(
  files: readonly Wanted[],
  holder: Holder,
  { folder }: History,
  settings: UndoSettings,
): Generator<[DiskPath, Entry]> {
  if (files.length === 0) return;
  const free = roomOnDisk(folder).forSmall;
  const isQuick = files.length <= QUICK_COPY.files && sizeOf(files) <= Math.min(QUICK_COPY.bytes, free / 2);
  const toCopy: Wanted[] = [];
  for (const file of files) {
    checkTime(file.target);
    const linked = !isQuick && file.target.unlinked ? holder.link(file.path, file.entry) : undefined;
    if (linked) yield [file.path, linked];
    else toCopy.push(file);
  }
  if (sizeOf(toCopy) > megabytes(settings.maxMegabytes)) {
    throw new UserError(`it needs a copy of more than ${settings.maxMegabytes} MB (undo.max_megabytes)`);
  }
  if (toCopy.length > 0 && sizeOf(toCopy) > free)
    throw new UserError(`no space left for a copy in ${dirname(dirname(folder))}`);
  for (const { path, entry, target } of toCopy) {
    checkTime(target, entry.size / SLOWEST_BYTES_PER_MS);
    try {
      yield [path, holder.copy(path, entry)];
    } catch (error) {
      // Another program may have deleted it in the meantime. One that cannot be read may still be linked.
      const instead = statsOf(path) ? target.unlinked && holder.link(path, entry) : ABSENT;
      if (!instead) throw error;
      yield [path, instead];
    }
  }
}

/** Small files first. What does not fit is only seen, so that its loss is still named. */
function* holdOptional(
  files: readonly Wanted[],
  holder: Holder,
  { folder }: History,
  settings: UndoSettings,
): Generator<[DiskPath, Entry]> {
  if (files.length === 0) return;
  const deadline = performance.now() + Math.min(WATCHED.ms, msLeftFor("naming") - 3000);
  let [free, watchedBytes, watchedFiles] = [roomOnDisk(folder).forSmall, 0, 0];
  const copy = ({ path, entry, target }: Wanted): FileEntry | Unsaved => {
    if (entry.size > megabytes(settings.maxFileMegabytes)) return "large";
    if (target.isWatched && watchedFiles++ >= WATCHED.files) return "many";
    if (target.isWatched && watchedBytes + entry.size > WATCHED.bytes) return "large";
    if (entry.size > free / 2) return "room";
    if (performance.now() > deadline) return "time";
    free -= entry.size;
    if (target.isWatched) watchedBytes += entry.size;
    try {
      return holder.copy(path, entry);
    } catch {
      return entry.journals ? "busy" : "unreadable";
    }
  };
  for (const file of files.toSorted((a, b) => a.entry.size - b.entry.size)) {
    const copied = copy(file);
    if (typeof copied !== "string") yield [file.path, copied];
    else
      yield [
        file.path,
        (file.target.unlinked && holder.link(file.path, file.entry)) || { ...file.entry, unsaved: copied },
      ];
  }
}
