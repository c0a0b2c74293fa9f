import { join } from "node:path";
import { type Bytes, statsOf, toText } from "../../system/byte-paths.ts";
import { ancestors, storeRoots } from "../../system/folders.ts";

/** Snapshots were also kept in the `.git` of a folder at or above this one. */
export function storeRootsFrom(cwd: Bytes): string[] {
  const gitFolders = ancestors(cwd).map((folder) => join(folder, ".git"));
  const inRepositories = gitFolders.flatMap((path) => (statsOf(path)?.isDirectory() ? join(toText(path), "rtk") : []));
  return [...storeRoots(), ...inRepositories];
}
