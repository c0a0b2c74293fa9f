import { dirname } from "node:path";
import { ifReachable } from "../system/byte-paths.ts";
import { codeOf } from "../system/errors.ts";
import * as fs from "../system/fs.ts";
import { collectGarbageIfCrowded } from "../system/memory.ts";
import type { ContentId } from "./history-format.ts";
import { OWNER_ONLY_FOLDER } from "./location.ts";
import { averagePieceFor, endOfPiece, longestPiece } from "./pieces.ts";
import { writeWhole } from "./records.ts";

// A history's `content/` has a file for each id: one piece as a zstd frame, or the ids of several, one on each line.

const ZSTD_FIRST_BYTE = 0x28;
const READ_BYTES = 2 << 20;
const BLOCK_BYTES = 4096;

export class DamagedContent extends Error {
  override name = "DamagedContent";
  /** `id` is that of the piece or list that is missing or wrong. */
  constructor(readonly id: ContentId) {
    super(`stored content ${id} is missing or damaged`);
  }
}

export const contentPath = (folder: string, id: ContentId): string => `${folder}/content/${id[0]}/${id}`;

export const hasContent = (folder: string, id: ContentId): boolean => fs.existsSync(contentPath(folder, id));

export const bytesOnDisk = (size: number): number => Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES;

const hasherFor = (size: number): Bun.CryptoHasher => new Bun.CryptoHasher("sha1").update(`blob ${size}\0`);

export const idOf = (bytes: Uint8Array): ContentId => hasherFor(bytes.length).update(bytes).digest("hex");

/** Undefined if the file's length changed while it was read. */
export const idOfFile = (path: string | Buffer): ContentId | undefined => scanFile(path, (bytes) => bytes.length);

/** Stores content in one history's folder, and counts what that adds on the disk. */
export class ContentWriter {
  addedBytes = 0;

  constructor(readonly folder: string) {}

  add(bytes: Uint8Array): ContentId {
    const id = idOf(bytes);
    const average = averagePieceFor(bytes.length);
    if (bytes.length <= average) return this.addPiece(bytes, id);
    const pieces: ContentId[] = [];
    this.addPieces(bytes, average, true, pieces);
    return this.addList(id, pieces);
  }

  addJson(value: unknown): ContentId {
    return this.add(Buffer.from(JSON.stringify(value)));
  }

  /** Undefined if the file's length changed while it was read. `checkTime` may throw, to give up on the file. */
  addFile(path: string | Buffer, checkTime?: () => void): ContentId | undefined {
    const pieces: ContentId[] = [];
    const id = scanFile(path, (bytes, size, isLast) => {
      checkTime?.();
      return this.addPieces(bytes, averagePieceFor(size), isLast, pieces);
    });
    return id && (pieces.length === 0 ? this.add(new Uint8Array()) : this.addList(id, pieces));
  }

  /** Gives how many bytes it took. The rest may belong to a piece that goes on. */
  private addPieces(bytes: Uint8Array, average: number, isLast: boolean, pieces: ContentId[]): number {
    let start = 0;
    while (start < bytes.length && (isLast || bytes.length - start >= longestPiece(average))) {
      const piece = bytes.subarray(start, endOfPiece(bytes, start, average));
      pieces.push(this.addPiece(piece, idOf(piece)));
      start += piece.length;
    }
    return start;
  }

  private addPiece(bytes: Uint8Array, id: ContentId): ContentId {
    if (!this.has(id)) this.write(id, Bun.zstdCompressSync(bytes, { level: 1 }));
    return id;
  }

  private addList(id: ContentId, pieces: readonly ContentId[]): ContentId {
    if (!this.has(id)) this.write(id, Buffer.from(pieces.join("\n")));
    return id;
  }

  /** A power cut can leave an empty file under its final name. */
  private has(id: ContentId): boolean {
    return !!fs.statSync(contentPath(this.folder, id), { throwIfNoEntry: false })?.size;
  }

  private write(id: ContentId, bytes: Uint8Array): void {
    const path = contentPath(this.folder, id);
    try {
      writeWhole(path, bytes);
    } catch (error) {
      if (codeOf(error) !== "ENOENT") throw error;
      // Not the history's own folder, which is gone only if the user has just purged it.
      for (const folder of [dirname(dirname(path)), dirname(path)]) {
        if (fs.existsSync(dirname(folder))) fs.mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
      }
      writeWhole(path, bytes);
    }
    this.addedBytes += bytesOnDisk(bytes.length);
  }
}

let readBuffer: Buffer | undefined;

/** Hands a file's bytes to `take`, which says how many it has used, and gives the id of them all. */
export function scanFile(
  path: string | Buffer,
  take: (bytes: Uint8Array, size: number, isLast: boolean) => number,
): ContentId | undefined {
  readBuffer ??= Buffer.allocUnsafe(READ_BYTES);
  // A pipe may have taken the file's place, and would never open.
  const file = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    const { size } = fs.fstatSync(file);
    const hasher = hasherFor(size);
    for (let [done, kept] = [0, 0]; done < size; ) {
      const length = fs.readSync(file, readBuffer, kept, Math.min(READ_BYTES - kept, size - done), done);
      if (length === 0) return undefined;
      hasher.update(readBuffer.subarray(kept, kept + length));
      done += length;
      const used = take(readBuffer.subarray(0, kept + length), size, done === size);
      kept = readBuffer.copy(readBuffer, 0, used, kept + length);
      if (size > READ_BYTES) collectGarbageIfCrowded();
    }
    return hasher.digest("hex");
  } finally {
    fs.closeSync(file);
  }
}

function readStored(folder: string, id: ContentId): Buffer {
  const bytes = ifReachable(() => fs.readFileSync(contentPath(folder, id)));
  if (!bytes?.length) throw new DamagedContent(id);
  return bytes;
}

/** The ids of the files that hold some content, its own first. Throws `DamagedContent`. */
export function partsOf(folder: string, id: ContentId): ContentId[] {
  const stored = readStored(folder, id);
  return stored[0] === ZSTD_FIRST_BYTE ? [id] : [id, ...listedIn(stored, id)];
}

function listedIn(list: Buffer, id: ContentId): ContentId[] {
  const ids = list.toString("latin1").split("\n");
  if (!ids.every((piece) => /^[\da-f]{40}$/.test(piece))) throw new DamagedContent(id);
  return ids;
}

/** Some content, a checked piece at a time. Given its size, the whole is checked too. Throws `DamagedContent`. */
export function* readPieces(folder: string, id: ContentId, size?: number): Generator<Buffer> {
  const stored = readStored(folder, id);
  if (stored[0] === ZSTD_FIRST_BYTE) return yield unpacked(stored, id);
  const hasher = size === undefined ? undefined : hasherFor(size);
  for (const [at, piece] of listedIn(stored, id).entries()) {
    const bytes = unpacked(readStored(folder, piece), piece);
    hasher?.update(bytes);
    yield bytes;
    if (at % 32 === 31) collectGarbageIfCrowded();
  }
  if (hasher && hasher.digest("hex") !== id) throw new DamagedContent(id);
}

function unpacked(stored: Buffer, id: ContentId): Buffer {
  try {
    const bytes = Bun.zstdDecompressSync(stored);
    if (idOf(bytes) === id) return bytes;
  } catch {
    // It is reported below, like bytes that unpack to something else.
  }
  throw new DamagedContent(id);
}

export function readContent(folder: string, id: ContentId): Buffer {
  const pieces = [...readPieces(folder, id)];
  const bytes = Buffer.concat(pieces);
  if (pieces.length > 1 && idOf(bytes) !== id) throw new DamagedContent(id);
  return bytes;
}

export const readJsonContent = <T>(folder: string, id: ContentId): T => JSON.parse(readContent(folder, id).toString());

/** Content is stored only where its file is missing, so a damaged file must go before the same bytes can come again. */
export function discardDamaged(folder: string, { id }: DamagedContent): void {
  try {
    fs.rmSync(contentPath(folder, id), { force: true });
  } catch {
    // A sandbox has made the store read-only, and the next one to find the damage discards it.
  }
}
