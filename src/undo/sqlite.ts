import type { Entry } from "../store/history-format.ts";
import { OWNER_ONLY_FILE } from "../store/location.ts";
import { type Bytes, ifReachable, onDisk, statsOf } from "../system/byte-paths.ts";
import type { DiskPath } from "../system/disk-path.ts";
import * as fs from "../system/fs.ts";
import { databaseOf, JOURNAL_SUFFIXES } from "./journals.ts";

// A SQLite database and its journals are one file to undo: the database as it would be with the journals applied.

const MAGIC = "SQLite format 3\0";
/** These bytes of a database hold a count of its commits, and those of a `-wal` change whenever it starts over. */
const HEADER_BYTES = 32;

export const isDatabase = (path: DiskPath): boolean => headerOf(path).startsWith(MAGIC);

export function isJournal(path: DiskPath): boolean {
  const database = databaseOf(path);
  return database !== undefined && isDatabase(database);
}

/** The entry with `journals`, if it is that of a database which has any with something in them. */
export function withJournals(path: DiskPath, entry: Entry): Entry {
  if (entry.kind !== "file") return entry;
  const journals = ["-wal", "-journal"].flatMap((suffix) => {
    const stats = statsOf(path + suffix);
    return stats?.size ? `${stats.size}-${stats.mtimeMs}` : [];
  });
  return journals.length > 0 && isDatabase(path) ? { ...entry, journals: journals.join() } : entry;
}

function headerOf(path: Bytes): string {
  if (!statsOf(path)?.isFile()) return "";
  const file = ifReachable(() => fs.openSync(onDisk(path), "r"));
  if (file === undefined) return "";
  try {
    const header = Buffer.alloc(HEADER_BYTES);
    return header.toString("latin1", 0, fs.readSync(file, header, 0, HEADER_BYTES, 0));
  } finally {
    fs.closeSync(file);
  }
}

/**
 * Writes a sound copy of a database to `target`; false if it was written to during every try. It takes no lock, so the
 * server that uses the database notices nothing. Throws if SQLite cannot apply the journals.
 */
export function copyDatabase(path: DiskPath, target: string, patienceMs: number): boolean {
  const deadline = performance.now() + patienceMs;
  try {
    while (!copyIfSteady(path, target)) {
      if (performance.now() > deadline) return false;
      Bun.sleepSync(1);
    }
    if (JOURNAL_SUFFIXES.some((suffix) => fs.existsSync(target + suffix))) applyJournals(target);
    return true;
  } finally {
    removeJournals(target);
  }
}

function copyIfSteady(path: DiskPath, target: string): boolean {
  const copy = (suffix: string): void => {
    ifReachable(() => fs.copyFileSync(onDisk(path + suffix), target + suffix, fs.constants.COPYFILE_FICLONE));
    ifReachable(() => fs.chmodSync(target + suffix, OWNER_ONLY_FILE));
  };
  const marks = (): string => `${headerOf(path)}${statsOf(path)?.ctimeMs}${headerOf(`${path}-wal`)}`;
  removeJournals(target);
  const [before, log] = [marks(), headerOf(`${path}-wal`)];
  if (log.length === HEADER_BYTES) {
    // Until the log starts over, it holds every page that is written to the database meanwhile.
    copy("");
    copy("-wal");
    return headerOf(`${path}-wal`) === log;
  }
  // A commit that is under way has its journal, and SQLite rolls it back in the copy.
  copy("-journal");
  copy("");
  return marks() === before;
}

function applyJournals(path: string): void {
  const { Database } = process.getBuiltinModule("bun:sqlite") as typeof import("bun:sqlite");
  const database = new Database(path, { readwrite: true });
  try {
    database.run("PRAGMA synchronous = OFF; PRAGMA schema_version; PRAGMA wal_checkpoint(TRUNCATE)");
  } finally {
    database.close();
  }
}

function removeJournals(target: string): void {
  for (const suffix of JOURNAL_SUFFIXES) fs.rmSync(target + suffix, { force: true });
}
