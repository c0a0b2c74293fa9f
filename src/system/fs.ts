// The one way to reach files. An import of node:fs would load its streams and promises too, in over a millisecond.
export type { Stats } from "node:fs";

export const {
  accessSync,
  appendFileSync,
  chmodSync,
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  fstatSync,
  lchownSync,
  linkSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  readSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  rmdirSync,
  statSync,
  statfsSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
  writeSync,
} = process.getBuiltinModule("node:fs");

/** A file's text, without a byte order mark; undefined if there is no such file, or it is empty or no regular file. */
export function readText(path: string, maxBytes = Number.POSITIVE_INFINITY): string | undefined {
  const stats = existsSync(path) ? statSync(path) : undefined;
  if (!stats?.isFile() || stats.size === 0) return undefined;
  if (stats.size > maxBytes) throw new RangeError(`it may have at most ${maxBytes >> 10} KB`);
  return new TextDecoder().decode(readFileSync(path));
}

/** The files in a folder whose names match a glob, sorted; none if the folder cannot be read. */
export function listFiles(folder: string, glob: string, { folders = false } = {}): string[] {
  if (!existsSync(folder)) return [];
  try {
    return [
      ...new Bun.Glob(glob).scanSync({ cwd: folder, absolute: true, followSymlinks: true, onlyFiles: !folders }),
    ].sort();
  } catch {
    return [];
  }
}

/** Looked up on use, since the look-up is what loads the streams. */
export const createReadStream = (path: string): AsyncIterable<Buffer> =>
  process.getBuiltinModule("node:fs").createReadStream(path);

/** A file whose parts are read only when they are asked for. */
export const fileAsBlob = (path: string): Blob => Bun.file(path);
