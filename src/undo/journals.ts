import type { Bytes } from "../system/byte-paths.ts";
import { type DiskPath, diskPath } from "../system/disk-path.ts";

// How SQLite names the files beside a database.

export const JOURNAL_SUFFIXES = ["-wal", "-journal", "-shm"];
const JOURNAL = /-(wal|journal|shm)$/;

export const journalsOf = (database: DiskPath): DiskPath[] =>
  JOURNAL_SUFFIXES.map((suffix) => diskPath(database + suffix));

/** For a name or path like a journal's, that of its database. */
export const databaseOf = <Name extends Bytes>(name: Name): Name | undefined =>
  JOURNAL.test(name) ? (name.replace(JOURNAL, "") as Name) : undefined;
