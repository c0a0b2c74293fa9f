import { dirname, join } from "node:path";
import { freeBytes } from "../../store/content.ts";
import type { FileState } from "../../store/step-format.ts";
import { type Bytes, ifReachable, namesIn, onDisk, statsOf } from "../../system/byte-paths.ts";
import { messageOf } from "../../system/errors.ts";
import * as fs from "../../system/fs.ts";
import { parentsOf } from "../file-state.ts";
import type { FileAction, Remark } from "./plan-files.ts";

/** Past this much, files that were saved as links are linked back, which takes neither time nor space. */
const MOST_COPIED_BYTES = 256 << 20;

/**
 * Carries out the actions, and gives those that failed. Each file is written as `partName` first, and so appears whole
 * or not at all. A second try must use the same name, to clear away what a killed one has left.
 */
export function writeFiles(actions: readonly FileAction[], partName: string): Remark[] {
  const failures = new Map<Bytes, string>();
  const each = (some: readonly FileAction[], act: (action: FileAction) => void): void => {
    for (const action of some) {
      try {
        // Otherwise a file could be written through a link that has taken its folder's place.
        if (failures.size > 0 && parentsOf(action.path).some((parent) => failures.has(parent))) {
          throw new Error("its folder could not be restored");
        }
        if (!failures.has(action.path)) act(action);
      } catch (error) {
        failures.set(action.path, messageOf(error).replace(/, \w+ '.*/s, ""));
      }
    }
  };
  const parentsFirst = actions.toSorted((a, b) => a.path.length - b.path.length);
  const ofKind = (...kinds: FileState["kind"][]): FileAction[] =>
    parentsFirst.filter(({ wanted, movedTo }) => !movedTo && kinds.includes(wanted.kind));
  const moves = parentsFirst.filter(({ movedTo }) => movedTo);
  const linksBack = isShortOfSpace(actions);

  each(parentsFirst, ({ path, now }) => now.kind === "folder" && openFolder(path, now));
  each(ofKind("folder"), makeFolder);
  each(moves, moveBack);
  // What could not be moved back is still the only copy.
  const stuck = new Set(moves.flatMap(({ path, movedTo }) => (failures.has(path) && movedTo) || []));
  const free = (some: readonly FileAction[]): FileAction[] => some.filter(({ path }) => !stuck.has(path));
  each(free(ofKind("absent")).reverse(), remove);
  each(free(ofKind("file", "link")), (action) => replace(action, join(dirname(action.path), partName), linksBack));
  // Last, because a folder may be read-only.
  each(ofKind("folder").reverse(), ({ path, wanted, now }) => setAttributes(path, wanted, now.kind !== "folder"));
  return [...failures].map(([path, text]) => ({ path, text }));
}

function isShortOfSpace(actions: readonly FileAction[]): boolean {
  const linked = actions.flatMap(({ wanted, source }) =>
    wanted.kind === "file" && wanted.linked && source ? { source, size: wanted.size } : [],
  );
  const bytes = linked.reduce((sum, { size }) => sum + size, 0);
  return linked[0] !== undefined && bytes > Math.min(MOST_COPIED_BYTES, freeBytes(linked[0].source) / 2);
}

function openFolder(path: Bytes, { mode = 0o700 }: FileState): void {
  if ((mode & 0o700) !== 0o700) ifReachable(() => fs.chmodSync(onDisk(path), mode | 0o700));
}

function makeFolder({ path, wanted }: FileAction): void {
  const stats = statsOf(path);
  if (stats?.isDirectory()) return;
  if (stats) fs.unlinkSync(onDisk(path));
  fs.mkdirSync(onDisk(path), { mode: wanted.mode === undefined ? 0o777 : 0o700 });
}

function moveBack({ path, movedTo = path, wanted }: FileAction): void {
  if (wanted.kind === "folder" && statsOf(path)?.isDirectory() === false) fs.unlinkSync(onDisk(path));
  fs.renameSync(onDisk(movedTo), onDisk(path));
}

/** A folder that still holds something stays. */
function remove({ path }: FileAction): void {
  const stats = statsOf(path);
  if (stats && !stats.isDirectory()) fs.unlinkSync(onDisk(path));
  else if (stats && namesIn(path).length === 0) fs.rmdirSync(onDisk(path));
}

function replace({ path, now, wanted, source = "" }: FileAction, part: Bytes, linksBack: boolean): void {
  fs.rmSync(onDisk(part), { force: true });
  try {
    const mustLink = wanted.kind === "file" && wanted.linked && (linksBack || ((wanted.mode ?? 0) & 0o400) === 0);
    if (mustLink) fs.linkSync(source, onDisk(part));
    else {
      if (wanted.kind === "link") fs.symlinkSync(onDisk(wanted.target), onDisk(part));
      else fs.copyFileSync(source, onDisk(part), fs.constants.COPYFILE_FICLONE);
      // Over a newer file, an old time would keep build tools from seeing the change.
      setAttributes(part, wanted, now.kind === "absent");
    }
    if (statsOf(path)?.isDirectory()) fs.rmdirSync(onDisk(path));
    fs.renameSync(onDisk(part), onDisk(path));
  } catch (error) {
    fs.rmSync(onDisk(part), { force: true });
    throw error;
  }
}

function setAttributes(path: Bytes, { kind, mode, uid, gid, modified }: FileState, withTime: boolean): void {
  // Only root may give a file away, and only the owner may change a folder that was there already.
  if (uid !== undefined && gid !== undefined) ifReachable(() => fs.lchownSync(onDisk(path), uid, gid));
  if (kind !== "link" && mode !== undefined) ifReachable(() => fs.chmodSync(onDisk(path), mode));
  if (withTime && modified !== undefined) ifReachable(() => fs.lutimesSync(onDisk(path), new Date(), modified / 1000));
}
