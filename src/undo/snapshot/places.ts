import { join } from "node:path";
import { readableFolders } from "../../store/location.ts";
import { SNAPSHOTS_AREA } from "../../store/snapshot-format.ts";
import { type Bytes, follow, ifReachable, statsOf, toBytes, toText } from "../../system/byte-paths.ts";
import { ancestors, isWithin, storeRoots } from "../../system/folders.ts";
import { existsSync, statSync } from "../../system/fs.ts";
import type { Target } from "../loss/loss.ts";

/** The nearest folder with a `.git`, else the folder itself. */
export const projectOf = (cwd: Bytes): Bytes => ancestors(cwd).find((folder) => statsOf(join(folder, ".git"))) ?? cwd;

/** Every folder that may hold snapshots for someone who stands in `cwd`. */
export const snapshotAreas = (cwd: Bytes): string[] => readableFolders(SNAPSHOTS_AREA, allRoots(cwd));

/** A store inside `.git` shares the project's volume, shows in no status, and is writable in agents' sandboxes. */
function allRoots(cwd: Bytes): string[] {
  const repositories = ancestors(cwd).filter((folder) => statsOf(join(folder, ".git"))?.isDirectory());
  const inRepositories = repositories.map((folder) => join(toText(folder), ".git", "rtk"));
  const roots = storeRoots();
  return [...roots.slice(0, 1), ...inRepositories.filter((root) => !root.includes("\uFFFD")), ...roots.slice(1)];
}

/** Stores that the command leaves alone, best first. With `linkFrom`, those on that file's volume come first. */
export function storesFor(cwd: Bytes, targets: readonly Target[], linkFrom: Bytes | undefined): string[] {
  const volume = linkFrom && statsOf(linkFrom)?.dev;
  const stores = allRoots(cwd).flatMap((root) => {
    const existing = ancestors(root).find((folder) => existsSync(folder)) ?? "/";
    const real = join(follow("/", toBytes(existing)) ?? "/", toBytes(root.slice(existing.length)));
    const destroyed = targets.some(
      ({ path, recursive }) => isWithin(path, real) || (recursive && isWithin(real, path)),
    );
    return destroyed ? [] : [{ root, near: ifReachable(() => statSync(existing))?.dev === volume }];
  });
  return stores.sort((a, b) => Number(b.near) - Number(a.near)).map(({ root }) => root);
}
