import { basename, dirname, join } from "node:path";
import { ifReachable, namesIn, statsOf } from "../system/byte-paths.ts";
import { childOf, type DiskPath, parentOf } from "../system/disk-path.ts";
import { storeRoots } from "../system/folders.ts";
import { accessSync, constants, existsSync, mkdirSync, readdirSync, rmSync } from "../system/fs.ts";
import { HISTORY_AREA } from "./history-format.ts";
import { keyOf, OWNER_ONLY_FOLDER, openArea, readableFolders } from "./location.ts";
import { readJsonFile, writeJsonFile } from "./records.ts";

/** All that one store holds of one project. */
export interface History {
  /** Where the project was last seen. */
  root: DiskPath;
  folder: string;
}

interface ProjectFile {
  root: DiskPath;
  /** What a move to another volume keeps, and a new clone does not have. */
  mark?: string | undefined;
}

export const CALLS_FOLDER = "calls";
const PROJECT_FILE = "project.json";

/** A history is named after its project's inode, which a rename keeps and a copy does not. */
function keyFor(root: DiskPath): string {
  const stats = statsOf(root);
  // Without a time of birth, a new folder could not be told from a deleted one whose inode it has got.
  return stats?.birthtimeMs ? keyOf(`${stats.ino}`, `${stats.birthtimeMs}`) : keyOf(root);
}

function markOf(root: DiskPath): string | undefined {
  const stats = statsOf(childOf(root, ".git/config"));
  return stats && `${stats.size}-${stats.mtimeMs}`;
}

/** The project's history in the store at `store`, made if need be. Throws if that store cannot be used. */
export function openHistory(store: string, root: DiskPath): History {
  const area = openArea(store, HISTORY_AREA);
  const folder = join(area, keyFor(root));
  const [known, mark] = [readProjectFile(folder), markOf(root)];
  if (known?.root === root && known.mark === mark) return { root, folder };
  if (!known) adoptMoved(area, root);
  mkdirSync(join(folder, "steps"), { recursive: true, mode: OWNER_ONLY_FOLDER });
  writeJsonFile(join(folder, PROJECT_FILE), { root, mark });
  return { root, folder };
}

/** The first of `preferred` that can be written, or else the project's history in a store that can. */
export function writableHistory(root: DiskPath, preferred: readonly History[] = []): History {
  const check = (history: History): History => {
    accessSync(history.folder, constants.W_OK);
    return history;
  };
  const candidates = [
    ...preferred.map((known) => () => known),
    ...storeRoots().map((store) => () => openHistory(store, root)),
  ];
  let failure: unknown;
  for (const candidate of candidates) {
    try {
      return check(candidate());
    } catch (error) {
      failure ??= error;
    }
  }
  throw failure;
}

/** Points the histories of a project that was renamed or moved at its new place, where the store can be written. */
export function followMove(root: DiskPath): void {
  for (const area of readableFolders(HISTORY_AREA)) {
    try {
      const known = readProjectFile(join(area, keyFor(root)));
      if (!known) adoptMoved(area, root);
      else if (known.root !== root) openHistory(dirname(area), root);
    } catch {
      // A sandbox has made this store read-only. The hook, which runs outside it, does the same.
    }
  }
}

/** Follows a project that has left its place: to one of `likely`, into one of them, or to a new name beside the old. */
export function findMoved({ root, folder }: History, likely: readonly DiskPath[]): void {
  const siblings = (ifReachable(() => namesIn(parentOf(root))) ?? []).map((name) => childOf(parentOf(root), name));
  const places = [...likely.flatMap((path) => [path, childOf(path, basename(root))]), ...siblings];
  const found = places.find((path) => keyFor(path) === basename(folder));
  for (const path of found ? [found] : likely) followMove(path);
}

/** After a move to another volume the inode is new, but the old place is empty and the mark the same. */
function adoptMoved(area: string, root: DiskPath): void {
  const mark = markOf(root);
  for (const folder of mark ? foldersIn(area) : []) {
    const known = readProjectFile(folder);
    if (known && known.mark === mark && !statsOf(known.root)) writeJsonFile(join(folder, PROJECT_FILE), { root, mark });
  }
}

const readProjectFile = (folder: string): ProjectFile | undefined => readJsonFile(join(folder, PROJECT_FILE));

export function historyIn(folder: string): History | undefined {
  const root = readProjectFile(folder)?.root;
  return root && { root, folder };
}

const foldersIn = (area: string): string[] =>
  (ifReachable(() => readdirSync(area)) ?? []).map((name) => join(area, name));

export const allHistories = (): History[] =>
  readableFolders(HISTORY_AREA).flatMap((area) => foldersIn(area).flatMap((folder) => historyIn(folder) ?? []));

/** Those with steps that no longer say which project they belong to. The next hook in that project mends them. */
export const damagedHistories = (): string[] =>
  readableFolders(HISTORY_AREA)
    .flatMap(foldersIn)
    .filter((folder) => existsSync(join(folder, "steps")) && !historyIn(folder));

/** False once another folder, or none, is in the project's place. Such a history is still read, but takes no new call. */
export const isCurrent = ({ root, folder }: History): boolean => basename(folder) === keyFor(root) && !!statsOf(root);

export const deleteHistory = ({ folder }: History): void =>
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
