import { dirname } from "node:path";
import type { NamedSave } from "../../store/calls.ts";
import type { History } from "../../store/histories.ts";
import type { Entry, FileEntry, Unsaved } from "../../store/history-format.ts";
import { statsOf } from "../../system/byte-paths.ts";
import { msLeftFor } from "../../system/deadline.ts";
import { type DiskPath, diskPath } from "../../system/disk-path.ts";
import { UserError } from "../../system/errors.ts";
import { ABSENT } from "../entry.ts";
import type { Target } from "../loss/loss.ts";
import { megabytes, type UndoSettings } from "../scope.ts";
import { roomOnDisk } from "../state/saver.ts";
import { Holder } from "./held-files.ts";
import { checkTime, findNamed, type Wanted } from "./named-files.ts";

/** Up to here files are copied, since a hard link does not keep a file from being written to. */
const QUICK_COPY = { files: 200, bytes: 16 << 20 };
/** For all that a line only mentions, and most likely leaves alone. */
const WATCHED = { files: 2000, bytes: 64 << 20, ms: 2000 };
const SLOWEST_BYTES_PER_MS = 200_000;

/** Holds what a call is about to destroy, under its token. Throws if it cannot, unless the target is optional. */
export function saveNamed(
  targets: readonly Target[],
  history: History,
  token: string,
  settings: UndoSettings,
): NamedSave<DiskPath> {
  const { entries, trees, wanted } = findNamed(targets, history, settings);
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
