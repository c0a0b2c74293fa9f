import { dirname, join } from "node:path";
import { type Bytes, onDisk } from "../system/byte-paths.ts";
import * as fs from "../system/fs.ts";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "./location.ts";
import { storedPath } from "./snapshot-format.ts";
import type { FileState } from "./step-format.ts";

// The content of files, in a project's folder of the store. Names are relative to that folder.

const CHUNK = Buffer.allocUnsafe(1 << 18);

export const nameOfHash = (hash: string): string => `content/${hash.slice(0, 2)}/${hash.slice(2)}`;

/** Undefined if the state has no content, or it was not saved. */
export function contentName(state: FileState): string | undefined {
  if (state.kind !== "file" || state.leftOut) return undefined;
  return state.stored ?? (state.hash && nameOfHash(state.hash));
}

export function hashFile(path: string | Buffer): string {
  const hasher = new Bun.CryptoHasher("sha256");
  // A pipe may have taken the file's place, and would never open.
  const file = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    for (let length = fs.readSync(file, CHUNK); length > 0; length = fs.readSync(file, CHUNK)) {
      hasher.update(CHUNK.subarray(0, length));
    }
  } finally {
    fs.closeSync(file);
  }
  return hasher.digest("hex");
}

/** Whether that content is there already. If so it is touched, so that pruning spares it until a record names it. */
export function reuseContent(folder: string, hash: string, size: number): boolean {
  const path = join(folder, nameOfHash(hash));
  if (fs.statSync(path, { throwIfNoEntry: false })?.size !== size) return false;
  fs.chmodSync(path, OWNER_ONLY_FILE);
  return true;
}

/** Stores what `write` puts at a path, and gives its hash. */
export function addContent(folder: string, write: (path: string) => void): string {
  const part = join(folder, `${process.pid}.part`);
  try {
    write(part);
    fs.chmodSync(part, OWNER_ONLY_FILE);
    const hash = hashFile(part);
    const path = join(folder, nameOfHash(hash));
    fs.mkdirSync(dirname(path), { recursive: true, mode: OWNER_ONLY_FOLDER });
    fs.renameSync(part, path);
    return hash;
  } catch (error) {
    fs.rmSync(part, { force: true });
    throw error;
  }
}

/** The same for a program that writes to a descriptor. */
export const addOutput = (folder: string, write: (descriptor: number) => void): string =>
  addContent(folder, (path) => {
    const file = fs.openSync(path, "w", OWNER_ONLY_FILE);
    try {
      write(file);
    } finally {
      fs.closeSync(file);
    }
  });

export const linksFolder = (folder: string, id: string): string => join(folder, "links", id);

/** Gives a function that keeps a file as a hard link and names it; undefined where the file cannot be linked. */
export function linker(folder: string, id: string): (path: Bytes) => string | undefined {
  let count = 0;
  let made = "";
  return (path) => {
    const name = storedPath(`links/${id}`, count);
    try {
      if (made !== dirname(name))
        fs.mkdirSync(join(folder, dirname(name)), { recursive: true, mode: OWNER_ONLY_FOLDER });
      made = dirname(name);
      fs.linkSync(onDisk(path), `${folder}/${name}`);
      count++;
      return name;
    } catch {
      return undefined;
    }
  };
}

/** Deletes all content that is not named in `kept`, and that nothing has touched since `time`. */
export function sweepContent(folder: string, kept: ReadonlySet<string>, time: number): void {
  for (const path of ["content/*/*", "links/*/*/*", "*.part"].flatMap((glob) => fs.listFiles(folder, glob))) {
    if (kept.has(path.slice(folder.length + 1).replaceAll("\\", "/"))) continue;
    if ((fs.statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0) <= time) fs.rmSync(path, { force: true });
  }
}

export function freeBytes(folder: string | Buffer): number {
  const { bavail, bsize } = fs.statfsSync(folder);
  return bavail * bsize;
}
