import { dirname, sep } from "node:path";
import type { FileState, FileStates, LeftOut, RegularFile } from "../store/step-format.ts";
import { type Bytes, ifReachable, namesIn, onDisk, statsOf } from "../system/byte-paths.ts";
import { readlinkSync, statSync } from "../system/fs.ts";

export const ABSENT: FileState = { kind: "absent" };

/** What is at a path now, without its content. Pipes, sockets and devices count as nothing. */
export function stateOf(path: Bytes): FileState {
  const stats = statsOf(path);
  if (!stats) return ABSENT;
  const { uid, gid, mtimeMs: modified } = stats;
  const attributes = { mode: stats.mode & 0o7777, uid, gid, modified, identity: `${stats.ino}-${stats.birthtimeMs}` };
  if (stats.isFile()) return { kind: "file", size: stats.size, changed: stats.ctimeMs, ...attributes };
  if (stats.isDirectory()) return { kind: "folder", ...attributes };
  const target = stats.isSymbolicLink() && ifReachable(() => readlinkSync(onDisk(path), "latin1"));
  return target ? { kind: "link", target, ...attributes } : ABSENT;
}

/** A `stateOf` that finds nothing behind a link which has taken the place of a folder. For one moment's use. */
export function stateReader(): (path: Bytes) => FileState {
  const folders = new Map<Bytes, boolean>();
  const isRealFolder = (path: Bytes): boolean => {
    const parent = dirname(path);
    const real = folders.get(path) ?? (parent === path || (isRealFolder(parent) && !!statsOf(path)?.isDirectory()));
    folders.set(path, real);
    return real;
  };
  return (path) => (isRealFolder(dirname(path)) ? stateOf(path) : ABSENT);
}

/** File times may lag behind the clock by this much. */
const CLOCK_TICK_MS = 10;

/** True also where the file system does not tell. */
export function wasBornAfter({ identity = "" }: FileState, time: number): boolean {
  const birth = Number(identity.split("-")[1] ?? 0);
  return birth === 0 || birth > time - CLOCK_TICK_MS;
}

/** Files are compared by their hashes, or lacking one by inode and time. */
export function isSame(a: FileState, b: FileState): boolean {
  if (a.kind === "link") return b.kind === "link" && a.target === b.target;
  if (a.kind !== b.kind || (a.mode !== b.mode && a.mode !== undefined && b.mode !== undefined)) return false;
  if (a.kind !== "file" || b.kind !== "file") return true;
  return a.hash && b.hash ? a.hash === b.hash : isUntouched(a, b);
}

export const isUntouched = (a: RegularFile, b: RegularFile): boolean =>
  a.identity !== undefined && a.identity === b.identity && a.size === b.size && a.modified === b.modified;

/** Whether a linked file outlived its deletion and was then written to. */
export function wasAltered(state: FileState, folder: string): boolean {
  if (state.kind !== "file" || !state.linked) return false;
  const stats = statSync(`${folder}/${state.stored}`, { throwIfNoEntry: false });
  return stats !== undefined && (stats.size !== state.size || stats.mtimeMs !== state.modified);
}

/** The folders above a path, nearest first. */
export function* parentsOf(path: Bytes): Generator<Bytes> {
  for (let [child, parent] = [path, dirname(path)]; parent !== child; [child, parent] = [parent, dirname(parent)]) {
    yield parent;
  }
}

/** Whether a path lies in a folder that was not looked into. */
export const isUnseen = (path: Bytes, files: FileStates): boolean =>
  parentsOf(path).some((parent) => files[parent]?.kind === "folder" && files[parent].leftOut !== undefined);

export type FolderRule = (folder: Bytes, names: () => Bytes[]) => LeftOut | undefined;

/** A path and all below it, shallow ones first, so that a limit cuts off the deepest. */
export function* walk(
  start: Bytes,
  leftOutOf: FolderRule = () => undefined,
  first: FileState = stateOf(start),
): Generator<[Bytes, FileState]> {
  const queue = [start];
  for (const path of queue) {
    const state = path === start ? first : stateOf(path);
    if (state.kind !== "folder") {
      yield [path, state];
      continue;
    }
    let listed: Bytes[] | undefined;
    const names = (): Bytes[] => {
      listed ??= ifReachable(() => namesIn(path));
      return listed ?? [];
    };
    const leftOut = leftOutOf(path, names) ?? (names() === listed ? undefined : "unreadable");
    yield [path, leftOut ? { ...state, leftOut } : state];
    if (!leftOut) for (const name of names()) queue.push(path + sep + name);
  }
}
