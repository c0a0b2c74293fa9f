import { join } from "node:path";
import { type Bytes, ifReachable, statsOf, toText } from "../../system/byte-paths.ts";
import { ancestors, storeRoots } from "../../system/folders.ts";
import { existsSync, readdirSync } from "../../system/fs.ts";

// Where version 1 kept its data. Hooks load this file, and nothing else of the migration unless it finds a call.

export const [STEPS_AREA, SNAPSHOTS_AREA] = ["steps-v1", "snapshots-v1"];

export const namesIn = (folder: string): string[] =>
  (existsSync(folder) && ifReachable(() => readdirSync(folder))) || [];

/** Whether a call that began under version 1 has no end yet. */
export const hasReleasedCall = (): boolean =>
  storeRoots().some((store) => namesIn(join(store, STEPS_AREA, "calls")).some((name) => name.endsWith(".open")));

/** Snapshots were also kept in the `.git` of a folder at or above this one. */
export function storeRootsFrom(cwd: Bytes): string[] {
  const gitFolders = ancestors(cwd).map((folder) => join(folder, ".git"));
  const inRepositories = gitFolders.flatMap((path) => (statsOf(path)?.isDirectory() ? join(toText(path), "rtk") : []));
  return [...storeRoots(), ...inRepositories];
}
