import { basename } from "node:path";
import type { Entry, Unsaved } from "../store/history-format.ts";
import { type Bytes, ifReachable, namesIn, onDisk, statsOf, toText } from "../system/byte-paths.ts";
import { childOf, type DiskPath, parentOf } from "../system/disk-path.ts";
import { readlinkSync, type Stats } from "../system/fs.ts";
import { ABSENT } from "./entry.ts";

/** What is at a path now, without its content. Pipes, sockets and devices count as nothing. */
export function entryAt(path: DiskPath, stats: Stats | undefined = statsOf(path)): Entry {
  if (!stats) return ABSENT;
  const { uid, gid, mtimeMs: modified } = stats;
  const [mode, identity] = [stats.mode & 0o7777, `${stats.ino}-${stats.birthtimeMs}`];
  if (stats.isFile())
    return { kind: "file", size: stats.size, changed: stats.ctimeMs, mode, uid, gid, modified, identity };
  if (stats.isDirectory()) return { kind: "folder", mode, uid, gid, identity };
  const target = stats.isSymbolicLink() && ifReachable(() => readlinkSync(onDisk(path), "latin1"));
  return target ? { kind: "link", target, uid, gid, modified, identity } : ABSENT;
}

/** The name among `names` that a volume which ignores case and Unicode form takes for `name`. */
export function otherSpelling(name: Bytes, names: Iterable<Bytes>): Bytes | undefined {
  const folded = (text: Bytes): string => toText(text).normalize("NFD").toLowerCase();
  const wanted = folded(name);
  for (const candidate of names) if (folded(candidate) === wanted) return candidate;
  return undefined;
}

/** The disk at one moment. Nothing is found behind a link that has taken a folder's place, or under another spelling. */
export class Disk {
  private readonly listings = new Map<DiskPath, Set<Bytes> | "unlisted" | undefined>();

  at(path: DiskPath): Entry {
    const names = this.namesIn(parentOf(path));
    return names === "unlisted" || names?.has(basename(path)) || path === parentOf(path) ? entryAt(path) : ABSENT;
  }

  /** What a write to `path` would replace, though it is spelled differently. */
  namesakeOf(path: DiskPath): DiskPath | undefined {
    if (this.at(path).kind !== "absent" || !statsOf(path)) return undefined;
    const parent = this.namesakeOf(parentOf(path)) ?? parentOf(path);
    const names = this.namesIn(parent);
    const name = names instanceof Set ? otherSpelling(basename(path), names) : undefined;
    return name === undefined ? undefined : childOf(parent, name);
  }

  private namesIn(folder: DiskPath): Set<Bytes> | "unlisted" | undefined {
    return this.listings.getOrInsertComputed(folder, () => {
      if (folder !== parentOf(folder) && this.at(folder).kind !== "folder") return undefined;
      // A folder may let a user pass and not read it.
      return ifReachable(() => new Set(namesIn(folder))) ?? "unlisted";
    });
  }
}

export type FolderRule = (folder: DiskPath, names: readonly Bytes[]) => Unsaved | undefined;

/** A path and all below it, shallow ones first, so that a limit cuts off the deepest. */
export function* walk(start: DiskPath, skips: FolderRule = () => undefined): Generator<[DiskPath, Entry]> {
  const queue = [start];
  for (const path of queue) {
    const entry = entryAt(path);
    const names = entry.kind === "folder" ? ifReachable(() => namesIn(path)) : [];
    const unsaved =
      entry.kind === "folder" ? (skips(path, names ?? []) ?? (names ? undefined : "unreadable")) : undefined;
    yield [path, unsaved ? { ...entry, unsaved } : entry];
    if (!unsaved) for (const name of names ?? []) queue.push(childOf(path, name));
  }
}
