import { join } from "node:path";
import { toBytes } from "../system/byte-paths.ts";
import { messageOf } from "../system/errors.ts";
import { readdirSync, rmSync } from "../system/fs.ts";
import { readableFolders } from "./location.ts";
import { storeRootsFrom } from "./migrate/places.ts";

/** The Rust rtk has the same data folder: these are its raw outputs, and its other data are files without a version. */
const RUST_FOLDER = "tee";
const VERSIONED = /-v\d+\b/;

export interface StoredData {
  paths: string[];
  /** In a store, but not rtk's to delete: another program's, or a link to somewhere else. */
  foreign: string[];
}

/** All that the stores hold, by whichever version of rtk. */
export function findStoredData(cwd: string): StoredData {
  const found: StoredData = { paths: [], foreign: [] };
  for (const root of readableFolders("", storeRootsFrom(toBytes(cwd)))) {
    for (const entry of readdirSync(root, { withFileTypes: true })) {
      const isOurs = entry.isDirectory() ? entry.name !== RUST_FOLDER : entry.isFile() && VERSIONED.test(entry.name);
      found[isOurs ? "paths" : "foreign"].push(join(root, entry.name));
    }
  }
  return found;
}

/** Writes nothing, so that it works on a full disk. Gives a line for each path that stayed. */
export function deleteAll(paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    try {
      // A hook may be adding a file at this moment.
      rmSync(path, { recursive: true, force: true, maxRetries: 3 });
      return [];
    } catch (error) {
      return `${path}: ${messageOf(error)}`;
    }
  });
}
