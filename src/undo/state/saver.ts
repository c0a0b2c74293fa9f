import { join } from "node:path";
import { newToken } from "../../store/calls.ts";
import type { ContentWriter } from "../../store/content.ts";
import type { FileEntry, Unsaved } from "../../store/history-format.ts";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../../store/location.ts";
import { onDisk } from "../../system/byte-paths.ts";
import { msLeftFor, OutOfTime } from "../../system/deadline.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import { codeOf } from "../../system/errors.ts";
import * as fs from "../../system/fs.ts";
import { entryAt } from "../disk.ts";
import { isUntouched } from "../entry.ts";
import { copyDatabase, isDatabase } from "../sqlite.ts";

const DATABASE_PATIENCE_MS = 1000;
const TRIES = 3;
/** A smaller file is read about as quickly as it is cloned. */
const SMALLEST_CLONE = 4 << 20;
/** This much of the disk stays free: a tenth, up to 2 GB. Small files may use most of that. */
const RESERVE = { share: 0.1, bytes: 2 * 2 ** 30, smallFile: 256 << 10 };

/** How many bytes may still be written to the volume that holds `folder`. */
export function roomOnDisk(folder: string): { forLarge: number; forSmall: number } {
  const { bavail, blocks, bsize } = fs.statfsSync(folder);
  const reserve = Math.min(RESERVE.bytes, blocks * bsize * RESERVE.share);
  return { forLarge: bavail * bsize - reserve, forSmall: bavail * bsize - reserve / 10 };
}

/** Puts files' content into a history, and never fills the disk. */
export class Saver {
  private room: ReturnType<typeof roomOnDisk> | undefined;
  private canClone = true;

  constructor(private readonly writer: ContentWriter) {}

  /** The file's entry with its content, or with the reason why it is only seen. */
  save(path: DiskPath, entry: FileEntry): FileEntry {
    const { folder, addedBytes } = this.writer;
    this.room ??= roomOnDisk(folder);
    const fits = addedBytes + entry.size <= this.room[entry.size > RESERVE.smallFile ? "forLarge" : "forSmall"];
    if (!fits) return { ...entry, unsaved: "room" };
    try {
      return (entry.journals ? undefined : this.saveFile(path, entry)) ?? this.saveDatabase(path, entry);
    } catch (error) {
      return { ...entry, unsaved: reasonFor(error) };
    }
  }

  /** The entry with a clone that shares the file's blocks; undefined where the volume cannot do that. */
  clone(path: DiskPath, entry: FileEntry): FileEntry | undefined {
    if (!this.canClone || entry.size < SMALLEST_CLONE || entry.journals) return undefined;
    const held = `held/clones/${newToken()}`;
    const target = join(this.writer.folder, held);
    try {
      fs.mkdirSync(join(target, ".."), { recursive: true, mode: OWNER_ONLY_FOLDER });
      fs.copyFileSync(onDisk(path), target, fs.constants.COPYFILE_FICLONE_FORCE);
      fs.chmodSync(target, OWNER_ONLY_FILE);
      if (isStill(path, entry)) {
        this.writer.addedBytes += entry.size;
        return { ...entry, held };
      }
    } catch {
      this.canClone = false;
    }
    fs.rmSync(target, { force: true });
    return undefined;
  }

  /** Undefined for a database that is being written to. */
  private saveFile(path: DiskPath, first: FileEntry): FileEntry | undefined {
    let entry = first;
    for (let tries = 0; tries < TRIES; tries++) {
      const content = this.writer.addFile(onDisk(path), checkTime);
      if (content && isStill(path, entry)) return { ...entry, content };
      if (isDatabase(path)) return undefined;
      const now = entryAt(path);
      if (now.kind !== "file") break;
      entry = { ...entry, ...now };
    }
    return { ...entry, unsaved: "busy" };
  }

  private saveDatabase(path: DiskPath, entry: FileEntry): FileEntry {
    const copy = join(this.writer.folder, `database.${process.pid}.part`);
    try {
      const isSound = copyDatabase(path, copy, Math.min(DATABASE_PATIENCE_MS, msLeftFor("copying")));
      if (!isSound) return { ...entry, unsaved: "busy" };
      return { ...entry, size: fs.statSync(copy).size, content: this.writer.addFile(copy, checkTime) };
    } finally {
      fs.rmSync(copy, { force: true });
    }
  }
}

function isStill(path: DiskPath, entry: FileEntry): boolean {
  const now = entryAt(path);
  return now.kind === "file" && isUntouched(entry, now) && now.changed === entry.changed;
}

function checkTime(): void {
  if (msLeftFor("copying") <= 0) throw new OutOfTime();
}

function reasonFor(error: unknown): Unsaved {
  if (error instanceof OutOfTime) return "time";
  const code = codeOf(error) ?? "";
  return /^(ENOSPC|EDQUOT|EROFS|SQLITE_FULL)$/.test(code) ? "room" : code === "ENOENT" ? "busy" : "unreadable";
}
