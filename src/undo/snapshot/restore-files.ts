import { dirname, join } from "node:path";
import { type Attributes, type Entry, type FileEntry, storedPath } from "../../store/snapshot-format.ts";
import type { Snapshot } from "../../store/snapshots.ts";
import { type Bytes, ifReachable, namesIn, onDisk, statsOf } from "../../system/byte-paths.ts";
import { ancestors } from "../../system/folders.ts";
import * as fs from "../../system/fs.ts";
import type { Target } from "../loss/loss.ts";

const LARGEST_COMPARED = 64 << 20;

/** All that `restoreFiles` would replace, remove or create. */
export function inTheWay(entries: readonly Entry[]): Target[] {
  const own = entries.map(({ kind, path }) => ({
    path,
    recursive: kind === "file" || kind === "link",
    mayAppear: kind !== "absent",
  }));
  return [...own, ...missingParents(entries).map((path) => ({ path, mayAppear: true }))];
}

/** Puts every entry back. Each file appears whole or not at all, and the snapshot stays as it is. */
export function restoreFiles(entries: readonly Entry[], { id, folder }: Snapshot): void {
  const parentsFirst = [...entries.entries()].sort(([, a], [, b]) => a.path.length - b.path.length);
  const childrenFirst = parentsFirst.map(([, entry]) => entry).reverse();
  for (const { kind, path } of childrenFirst) if (kind === "absent") removeUnlessFilled(path);
  for (const path of missingParents(entries)) makeFolder(path);
  for (const [index, entry] of parentsFirst) {
    if (entry.kind === "folder") makeFolder(entry.path, 0o700);
    else if (entry.kind !== "absent")
      replace(entry, storedPath(folder, index), join(dirname(entry.path), `.rtk-${id}.part`));
  }
  // Last, because a folder may be read-only.
  for (const entry of childrenFirst) if (entry.kind === "folder") setAttributes(entry.path, entry, true);
}

/** Whether a linked file outlived its deletion and was then written to. */
export function wasAltered(entry: FileEntry, index: number, { folder }: Snapshot): boolean {
  const stats = entry.linked ? fs.statSync(storedPath(folder, index), { throwIfNoEntry: false }) : undefined;
  return stats !== undefined && (stats.size !== entry.size || stats.mtimeMs !== entry.modified);
}

/** The folders above the entries that are gone or have become files, parents first. */
function missingParents(entries: readonly Entry[]): Bytes[] {
  const own = new Set(entries.map(({ path }) => path));
  const parents = new Set(entries.flatMap(({ kind, path }) => (kind === "absent" ? [] : dirname(path))));
  const all = new Set([...parents].flatMap((parent) => ancestors(parent).reverse()));
  return [...all].filter((path) => !own.has(path) && !ifReachable(() => fs.statSync(onDisk(path)))?.isDirectory());
}

function removeUnlessFilled(path: Bytes): void {
  const stats = statsOf(path);
  if (stats && !stats.isDirectory()) fs.unlinkSync(onDisk(path));
  else if (stats && namesIn(path).length === 0) fs.rmdirSync(onDisk(path));
}

function makeFolder(path: Bytes, mode = 0o777): void {
  const stats = statsOf(path);
  if (stats?.isDirectory()) return;
  if (stats) fs.unlinkSync(onDisk(path));
  fs.mkdirSync(onDisk(path), { recursive: true, mode });
}

function replace(entry: Extract<Entry, { kind: "file" | "link" }>, stored: string, part: Bytes): void {
  const current = statsOf(entry.path);
  if (current && isIntact(entry, current, stored)) return;
  fs.rmSync(onDisk(part), { force: true });
  try {
    if (entry.kind === "link") fs.symlinkSync(onDisk(entry.target), onDisk(part));
    else fs.copyFileSync(stored, onDisk(part), fs.constants.COPYFILE_FICLONE);
    // Over a newer file, an old time would keep build tools from seeing the change.
    setAttributes(part, entry, current === undefined);
    if (current?.isDirectory()) fs.rmSync(onDisk(entry.path), { recursive: true });
    fs.renameSync(onDisk(part), onDisk(entry.path));
  } catch (error) {
    fs.rmSync(onDisk(part), { force: true });
    throw error;
  }
}

/** Whether the command left it alone, as in a folder that cannot be written to. */
function isIntact(entry: Extract<Entry, { kind: "file" | "link" }>, current: fs.Stats, stored: string): boolean {
  const path = onDisk(entry.path);
  if (entry.kind === "link") return current.isSymbolicLink() && fs.readlinkSync(path, "latin1") === entry.target;
  if (!current.isFile() || (current.mode & 0o7777) !== entry.mode) return false;
  const { dev, ino, size } = fs.statSync(stored);
  if (current.dev === dev && current.ino === ino) return true;
  return current.size === size && size <= LARGEST_COMPARED && fs.readFileSync(path).equals(fs.readFileSync(stored));
}

function setAttributes(path: Bytes, { kind, mode, uid, gid, modified }: Entry & Attributes, withTime: boolean): void {
  // Only root may give a file away, and only the owner may change a folder that was there already.
  ifReachable(() => fs.lchownSync(onDisk(path), uid, gid));
  if (kind !== "link") ifReachable(() => fs.chmodSync(onDisk(path), mode));
  if (withTime) ifReachable(() => fs.lutimesSync(onDisk(path), new Date(), modified / 1000));
}
