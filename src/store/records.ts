import { join } from "node:path";
import { listFiles, readFileSync, renameSync, rmSync, writeFileSync } from "../system/fs.ts";
import { inWritableStore, OWNER_ONLY_FILE, readableFolders } from "./location.ts";
import { type Limits, pruneFiles } from "./retention.ts";

// Small JSON values, each in a file of its own, so that writers never wait for one another.

/** Replaces a record in one step. False if no store can be written. */
export function writeRecord(area: string, name: string, value: object, limits?: Limits): boolean {
  const written = inWritableStore(area, (folder) => {
    writeJsonFile(join(folder, `${name}.json`), value);
    if (limits) pruneFiles(folder, limits);
    return true;
  });
  return written ?? false;
}

export function readRecord<T>(area: string, name: string): T | undefined {
  return pathsOf(area, name).flatMap(parse<T>)[0];
}

/** The records whose names start with `prefix`. */
export function readRecords<T>(area: string, prefix = ""): T[] {
  return readableFolders(area).flatMap((folder) => listFiles(folder, `${prefix}*.json`).flatMap(parse<T>));
}

export function deleteRecord(area: string, name: string): void {
  for (const path of pathsOf(area, name)) rmSync(path, { force: true });
}

const pathsOf = (area: string, name: string): string[] =>
  readableFolders(area).map((folder) => join(folder, `${name}.json`));

function parse<T>(path: string): T[] {
  const record = readJsonFile<T>(path);
  return record ? [record] : [];
}

export const writeJsonFile = (path: string, value: object): void => writeWhole(path, JSON.stringify(value));

/** The file is either whole or as it was. */
export function writeWhole(path: string, data: string | Uint8Array): void {
  const part = `${path}.${process.pid}.part`;
  try {
    writeFileSync(part, data, { mode: OWNER_ONLY_FILE });
    renameSync(part, path);
  } catch (error) {
    rmSync(part, { force: true });
    throw error;
  }
}

/** A missing or damaged record is no record. */
export function readJsonFile<T>(path: string): T | undefined {
  try {
    const value = JSON.parse(readFileSync(path, "utf8"));
    return value && typeof value === "object" ? value : undefined;
  } catch {
    return undefined;
  }
}

/** JSON as a checksum and a zstd frame, for a record that may be large and whose damage must show. Gives its size. */
export function writeSealed(path: string, value: object): number {
  const packed = Bun.zstdCompressSync(JSON.stringify(value), { level: 1 });
  const checksum = Buffer.alloc(4);
  checksum.writeUInt32BE(Bun.hash.crc32(packed));
  writeWhole(path, Buffer.concat([checksum, packed]));
  return packed.length + checksum.length;
}

/** Undefined if the file is missing or damaged. */
export function readSealed<T>(path: string): T | undefined {
  try {
    const bytes = readFileSync(path);
    const packed = bytes.subarray(4);
    return bytes.readUInt32BE() === Bun.hash.crc32(packed)
      ? JSON.parse(Bun.zstdDecompressSync(packed).toString())
      : undefined;
  } catch {
    return undefined;
  }
}
