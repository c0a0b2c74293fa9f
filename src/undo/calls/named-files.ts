import { basename } from "node:path";
import { type KnownFolder, readHints } from "../../store/head.ts";
import type { History } from "../../store/histories.ts";
import type { Entry, FileEntry, StoredPath } from "../../store/history-format.ts";
import { toStored } from "../../store/stored-paths.ts";
import { toText } from "../../system/byte-paths.ts";
import { msLeftFor } from "../../system/deadline.ts";
import { type DiskPath, diskPath, parentOf } from "../../system/disk-path.ts";
import { UserError } from "../../system/errors.ts";
import { Disk, type FolderRule, walk } from "../disk.ts";
import { isSaved, isUntouched } from "../entry.ts";
import { databaseOf } from "../journals.ts";
import type { Target } from "../loss/loss.ts";
import { UndoScope, type UndoSettings } from "../scope.ts";
import { isJournal, withJournals } from "../sqlite.ts";
import { isSettled } from "../state/fill.ts";
import { Records } from "../state/records.ts";

const MOST_NAMED = 1_000_000;
/** For all that a line only mentions. */
const MOST_WATCHED = 20_000;

/** A file that no checkpoint has saved as it is now. */
export interface Wanted {
  path: DiskPath;
  entry: FileEntry;
  target: Target;
}

export interface NamedFiles {
  entries: Map<DiskPath, Entry>;
  /** The folders among them that are listed with all that they hold. */
  trees: DiskPath[];
  wanted: Wanted[];
}

/** Looks at all that some targets stand for. Throws if a target that must be saved cannot be looked at in full. */
export function findNamed(targets: readonly Target[], history: History, settings: UndoSettings): NamedFiles {
  const [scope, disk, saved] = [new UndoScope(history.root, settings), new Disk(), savedLookUp(history)];
  const [entries, trees, wanted] = [new Map<DiskPath, Entry>(), new Set<DiskPath>(), new Map<DiskPath, Wanted>()];
  const addFile = (path: DiskPath, seen: Entry, target: Target): void => {
    const earlier = entries.get(path);
    const entry = earlier?.kind === "file" && earlier.journals ? withJournals(path, seen) : seen;
    if (entry.kind !== "file") return;
    const unsaved = target.unsaved ?? (scope.excludes(path) ? "excluded" : undefined);
    const known = unsaved ? { ...entry, unsaved } : saved(path, entry);
    // A link would not do if another command of the line writes to the file.
    const other = wanted.get(path)?.target;
    const unlinked = target.unlinked && (!other || other.unlinked || other.isWatched);
    entries.set(path, known ?? entry);
    if (known) wanted.delete(path);
    else wanted.set(path, { path, entry, target: { ...target, unlinked } });
  };
  const rules = folderRules(scope);
  // What must be saved comes last, and so has the last word on a path.
  for (const target of targets.toSorted((a, b) => Number(!a.isOptional) - Number(!b.isOptional))) {
    const typed = disk.namesakeOf(diskPath(target.path)) ?? diskPath(target.path);
    const start = isJournal(typed) ? (databaseOf(typed) ?? typed) : typed;
    const first = disk.at(start);
    if (first.kind === "absent" && !target.mayAppear) continue;
    const isTree = target.recursive && !target.unsaved;
    if (isTree) trees.add(start);
    const found = isTree ? walk(start, target.isOptional ? rules.watched : rules.named) : [[start, first] as const];
    for (const [path, seen] of found) {
      if (entries.size >= MOST_NAMED) throw new UserError(`it touches more than ${MOST_NAMED} files`);
      if (seen.unsaved === "unreadable" && !target.isOptional) throw new UserError(`${toText(path)} cannot be read`);
      checkTime(target);
      const database = isJournal(path) ? databaseOf(path) : undefined;
      if (database) addFile(database, withJournals(database, disk.at(database)), target);
      else if (seen.kind === "file") addFile(path, path === start ? withJournals(path, seen) : seen, target);
      else entries.set(path, target.unsaved && seen.kind === "folder" ? { ...seen, unsaved: target.unsaved } : seen);
    }
  }
  return { entries, trees: [...trees], wanted: [...wanted.values()] };
}

function folderRules(scope: UndoScope): Record<"named" | "watched", FolderRule> {
  let watched = 0;
  return {
    named: (folder, names) => (scope.isCache(folder, names) ? "cache" : undefined),
    watched(folder, names) {
      if (scope.isCache(folder, names)) return "cache";
      if (basename(folder) === ".git") return "repository";
      if (watched + names.length > MOST_WATCHED) return "many";
      watched += names.length;
      return undefined;
    },
  };
}

/** `ms` is how long the next piece of work may take. */
export function checkTime({ isOptional }: Target, ms = 0): void {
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
