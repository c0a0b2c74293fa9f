import { dirname, join } from "node:path";
import type { Config } from "../config/config.ts";
import { codeOf } from "../system/errors.ts";
import { closeSync, existsSync, openSync, rmSync, writeFileSync } from "../system/fs.ts";
import { logError } from "./error-log.ts";
import { inWritableStore, OWNER_ONLY_FILE, randomId, readableFolders } from "./location.ts";
import { DAY_MS, pruneFiles } from "./retention.ts";

/** Version 1: one file per output, named by its id, holding the raw bytes. */
const AREA = "outputs-v1";
const ID = /^[0-9a-f]{6}$/;
/** Pruning looks at every file, so their number is capped to keep it quick. */
const MAX_FILES = 1000;
/** One output may fill this share of the store, so that it cannot push out all the others. */
const LARGEST_SHARE = 0.25;

interface OpenFile {
  id: string;
  path: string;
  fd: number;
}

/** One stream's raw output on disk. The file is created on first use. */
export class StoredOutput {
  private file: OpenFile | undefined;
  private size = 0;
  private readonly maxBytes: number;

  constructor(private readonly limits: Config["outputs"]) {
    this.maxBytes = limits.maxMegabytes * 2 ** 20;
  }

  append(bytes: Uint8Array): string | undefined {
    this.size += bytes.length;
    if (this.size > this.maxBytes * LARGEST_SHARE) return undefined;
    try {
      if (this.file) writeFileSync(this.file.fd, bytes);
      else this.file = inWritableStore(AREA, (folder) => create(folder, bytes));
      return this.file?.id;
    } catch (error) {
      logError("storing an output", error);
      return undefined;
    }
  }

  close(needed: boolean): void {
    if (!this.file) return;
    try {
      closeSync(this.file.fd);
      const limits = { maxAgeMs: this.limits.maxAgeDays * DAY_MS, maxBytes: this.maxBytes, maxFiles: MAX_FILES };
      if (needed) pruneFiles(dirname(this.file.path), limits);
      else rmSync(this.file.path, { force: true });
    } catch (error) {
      // Housekeeping must not change how the command ends; the next run tries again.
      logError("clearing out old data", error);
    }
  }
}

/** Stores a finished output, and gives its id. */
export function storeWhole(text: string, limits: Config["outputs"]): string | undefined {
  const output = new StoredOutput(limits);
  const id = text === "" ? undefined : output.append(Buffer.from(text));
  output.close(id !== undefined);
  return id;
}

function create(folder: string, bytes: Uint8Array): OpenFile {
  const id = randomId();
  const path = join(folder, id);
  try {
    writeFileSync(path, bytes, { flag: "wx", mode: OWNER_ONLY_FILE });
  } catch (error) {
    if (codeOf(error) === "EEXIST") return create(folder, bytes);
    rmSync(path, { force: true });
    throw error;
  }
  return { id, path, fd: openSync(path, "a") };
}

/** The file that holds an output; undefined if the id is unknown or has expired. */
export function findOutput(id: string): string | undefined {
  if (!ID.test(id)) return undefined;
  return readableFolders(AREA)
    .map((folder) => join(folder, id))
    .find((path) => existsSync(path));
}
