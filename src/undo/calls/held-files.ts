import { dirname, join } from "node:path";
import type { Entry, FileEntry } from "../../store/history-format.ts";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../../store/location.ts";
import { onDisk } from "../../system/byte-paths.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import { UserError } from "../../system/errors.ts";
import * as fs from "../../system/fs.ts";
import { copyDatabase } from "../sqlite.ts";

/** A link into a small folder costs much less than one into a large folder, whose blocks are searched name by name. */
const FILES_PER_FOLDER = 64;
const DATABASE_PATIENCE_MS = 1000;

export const heldFolder = (folder: string, token: string): string => join(folder, "held", token);

/** Keeps whole files for one call or undo, as hard links or copies. That is quick, and all of it can be let go again. */
export class Holder {
  private count = 0;
  private made = "";

  constructor(
    private readonly folder: string,
    private readonly token: string,
  ) {}

  /** Only for a file whose name is about to go. Undefined where it cannot be linked. */
  link(path: DiskPath, entry: FileEntry): FileEntry | undefined {
    try {
      if (entry.journals) return undefined;
      const held = this.nextName();
      fs.linkSync(onDisk(path), join(this.folder, held));
      return { ...entry, held, isLinked: true };
    } catch {
      return undefined;
    }
  }

  /** Shares blocks where the file system can. Throws if it fails. */
  copy(path: DiskPath, entry: FileEntry): FileEntry {
    const held = this.nextName();
    const target = join(this.folder, held);
    try {
      if (!entry.journals) fs.copyFileSync(onDisk(path), target, fs.constants.COPYFILE_FICLONE);
      else if (!copyDatabase(path, target, DATABASE_PATIENCE_MS)) throw new UserError("a database is being written to");
      fs.chmodSync(target, OWNER_ONLY_FILE);
      return { ...entry, held, size: entry.journals ? fs.statSync(target).size : entry.size };
    } catch (error) {
      fs.rmSync(target, { force: true });
      throw error;
    }
  }

  private nextName(): string {
    const name = `held/${this.token}/${Math.floor(this.count / FILES_PER_FOLDER)}/${this.count++ % FILES_PER_FOLDER}`;
    if (this.made !== dirname(name))
      fs.mkdirSync(join(this.folder, dirname(name)), { recursive: true, mode: OWNER_ONLY_FOLDER });
    this.made = dirname(name);
    return name;
  }
}

/** Lets go of all that was held under a token, but for the files of `kept`. */
export function releaseHeld(folder: string, token: string, kept: readonly Entry[] = []): void {
  const own = heldFolder(folder, token);
  const names = new Set(kept.flatMap((entry) => (entry.kind === "file" && entry.held ? join(folder, entry.held) : [])));
  if (!names.values().some((name) => name.startsWith(own))) fs.rmSync(own, { recursive: true, force: true });
  else for (const path of fs.listFiles(own, "*/*")) if (!names.has(path)) fs.rmSync(path, { force: true });
}

/** Whether a linked file outlived its deletion and was then written to. `path` is that of the link. */
export function wasAltered({ isLinked, size, modified }: FileEntry, path: string): boolean {
  const stats = isLinked ? fs.statSync(path, { throwIfNoEntry: false }) : undefined;
  return stats !== undefined && (stats.size !== size || stats.mtimeMs !== modified);
}
