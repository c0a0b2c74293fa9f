import { dirname, join } from "node:path";
import { ifReachable, onDisk, statsOf, toBytes } from "../../system/byte-paths.ts";
import { msLeftFor } from "../../system/deadline.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import { codeOf, UserError } from "../../system/errors.ts";
import * as fs from "../../system/fs.ts";
import { runHelper } from "../../system/helper-program.ts";
import { bytesOnDisk, ContentWriter, hasContent, idOfFile, scanFile } from "../content.ts";
import type { History } from "../histories.ts";
import type { ContentId, Entry, FileEntry, Role } from "../history-format.ts";
import { keyOf, OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../location.ts";
import type { ReleasedEntry, ReleasedFile } from "./released-format.ts";

/** A larger copy is taken over as it is, through a hard link, so that migrating needs next to no room. */
const LARGEST_IN_PIECES = 1 << 20;
/** A hook has its own checkpoint still to take. Past this it reads no more, and takes all copies over as they are. */
const MS_LEFT_TO_READ = 4000;
const SLOWEST_BYTES_PER_MS = 50_000;
const MOMENT_MS = 1000;

type Content = Pick<FileEntry, "content" | "held" | "isLinked" | "unsaved"> & { size?: number };

/** Brings the content that version 1 stored into one history. It leaves the old files as they are. */
export class Importer {
  readonly writer: ContentWriter;
  private readonly byHash = new Map<string, Content>();
  private readonly hashesOnDisk = new Map<DiskPath, string | undefined>();

  constructor(readonly history: History) {
    this.writer = new ContentWriter(history.folder);
  }

  /** `folder` is the one from which the names of its content count. */
  entry(path: DiskPath, released: ReleasedEntry, folder: string, role: Role | undefined): Entry {
    const { leftOut, ...rest } = released;
    if (rest.kind !== "file") return { ...rest, role, unsaved: leftOut } as Entry;
    const { hash, stored, linked, blob, ...attributes } = rest;
    const file: FileEntry = { ...attributes, role };
    if (stored)
      return { ...file, ...this.hold(join(folder, stored), linked && !wasCopied(join(folder, stored), rest)) };
    const copy = hash && !leftOut ? this.contentOf(hash, path, rest, folder) : undefined;
    if (copy && !copy.unsaved) return { ...file, ...copy };
    return blob && !leftOut
      ? { ...file, content: blob, isInGit: true }
      : { ...file, unsaved: leftOut ?? copy?.unsaved ?? "pruned" };
  }

  private contentOf(hash: string, path: DiskPath, { size }: ReleasedFile, folder: string): Content {
    const known = this.byHash.get(hash);
    // Pruning may have taken it since an earlier step was written.
    if (known?.content && !known.held && hasContent(this.history.folder, known.content)) return known;
    if (known?.held && fs.existsSync(join(this.history.folder, known.held))) return known;
    const source = join(folder, "content", hash.slice(0, 2), hash.slice(2));
    const isStored = fs.existsSync(source);
    const mayRead = msLeftFor("status") > MS_LEFT_TO_READ + size / SLOWEST_BYTES_PER_MS;
    let content: Content = { unsaved: isStored ? "damaged" : "pruned" };
    if (isStored && !mayRead) content = this.hold(source);
    else if (isStored && sha256Of(source) === hash) {
      content =
        size > LARGEST_IN_PIECES
          ? { ...this.hold(source), content: idOfFile(source) }
          : { content: this.writer.addFile(source) };
    } else if (mayRead && this.isOnDisk(path, size, hash)) content = this.fromDisk(path, size);
    this.byHash.set(hash, content);
    return content;
  }

  /** Version 1 did not always store what a step left, which may still be in its place. */
  private isOnDisk(path: DiskPath, size: number, hash: string): boolean {
    const stats = statsOf(path);
    const hashOf = (): string | undefined => ifReachable(() => sha256Of(onDisk(path)));
    return !!stats?.isFile() && stats.size === size && this.hashesOnDisk.getOrInsertComputed(path, hashOf) === hash;
  }

  /** An undo needs the id, to see that the file is as the step left it. */
  private fromDisk(path: DiskPath, size: number): Content {
    const id: ContentId | undefined = size < this.room() ? this.writer.addFile(onDisk(path)) : undefined;
    return id ? { content: id } : { unsaved: "room" };
  }

  private hold(source: string, isLinked?: boolean): Content {
    const stats = fs.statSync(source, { throwIfNoEntry: false });
    if (!stats) return { unsaved: "pruned" };
    const key = keyOf(source);
    const held = `held/version1/${key.slice(-2)}/${key}`;
    if (this.linkOrCopy(source, join(this.history.folder, held))) return { held, isLinked };
    // A link may have been written to since, and its copy cannot tell.
    return isLinked ? { held, size: stats.size } : { held };
  }

  /** Adds a pack to the git objects that the history keeps under `key`. */
  pack(source: string, key: string): void {
    if (!fs.statSync(source, { throwIfNoEntry: false })?.size) return;
    const folder = join(this.history.folder, "objects", key, "pack");
    const stem = join(folder, `pack-${Bun.hash(source).toString(16)}`);
    this.linkOrCopy(source, `${stem}.pack`);
    if (fs.existsSync(`${stem}.idx`)) return;
    const errors: string[] = [];
    for (const format of [[], ["--object-format=sha256"]]) {
      fs.rmSync(`${stem}.part.idx`, { force: true });
      const argv = [
        "git",
        "-c",
        "pack.writeReverseIndex=false",
        "index-pack",
        ...format,
        "-o",
        `${stem}.part.idx`,
        `${stem}.pack`,
      ];
      const env = { ...process.env, GIT_DIR: "/dev/null", LC_ALL: "C" };
      const { ok, error } = runHelper(argv.map(toBytes), { cwd: toBytes(folder), env, timeoutMs: msLeftFor("status") });
      if (ok) {
        fs.chmodSync(`${stem}.part.idx`, OWNER_ONLY_FILE);
        fs.renameSync(`${stem}.part.idx`, `${stem}.idx`);
        return;
      }
      errors.push(error);
    }
    for (const name of [".pack", ".part.idx"]) fs.rmSync(stem + name, { force: true });
    // A damaged pack is given up. The undo then says that the commits are gone.
    const isDamaged = /^(fatal|error): (pack |early EOF|inflate|serious inflate|premature end)/m.test(errors[0] ?? "");
    if (!isDamaged || errors.some((error) => /space|quota/i.test(error)))
      throw new UserError(`git index-pack failed: ${errors[0]}`);
  }

  /** False if it had to be copied, as from another volume or a read-only store. */
  private linkOrCopy(source: string, target: string): boolean {
    const { size, ino, dev } = fs.statSync(source);
    const there = fs.statSync(target, { throwIfNoEntry: false });
    if (there) return there.ino === ino && there.dev === dev;
    fs.mkdirSync(dirname(target), { recursive: true, mode: OWNER_ONLY_FOLDER });
    this.writer.addedBytes += bytesOnDisk(size);
    try {
      fs.linkSync(source, target);
      return true;
    } catch (error) {
      if (codeOf(error) === "ENOSPC") throw error;
    }
    if (size > this.room()) throw new UserError(`no space left for a copy in ${this.history.folder}`);
    const part = join(this.history.folder, `import.${process.pid}.part`);
    try {
      fs.copyFileSync(source, part, fs.constants.COPYFILE_FICLONE);
      fs.chmodSync(part, OWNER_ONLY_FILE);
      fs.renameSync(part, target);
    } finally {
      fs.rmSync(part, { force: true });
    }
    return false;
  }

  /** Half of the disk's free space stays free. */
  private room(): number {
    const { bavail, bsize } = fs.statfsSync(this.history.folder);
    return (bavail * bsize) / 2;
  }
}

/** Whether a hard link has since become a plain file with a new time, as when the store is copied to another machine. */
function wasCopied(link: string, { modified = 0 }: ReleasedFile): boolean {
  const { birthtimeMs = 0, mtimeMs = Infinity } = fs.statSync(link, { throwIfNoEntry: false }) ?? {};
  return Math.abs(mtimeMs - birthtimeMs) < MOMENT_MS && Math.abs(mtimeMs - modified) > MOMENT_MS;
}

function sha256Of(path: string | Buffer): string {
  const hasher = new Bun.CryptoHasher("sha256");
  scanFile(path, (bytes) => hasher.update(bytes) && bytes.length);
  return hasher.digest("hex");
}
