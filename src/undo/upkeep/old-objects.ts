import { basename } from "node:path";
import { bytesOnDisk } from "../../store/content.ts";
import type { Head } from "../../store/head.ts";
import type { History } from "../../store/histories.ts";
import type { Position } from "../../store/history-format.ts";
import { keyOf } from "../../store/location.ts";
import { DAY_MS } from "../../store/retention.ts";
import { fromStored } from "../../store/stored-paths.ts";
import { ifReachable, onDisk, statsOf } from "../../system/byte-paths.ts";
import { childOf } from "../../system/disk-path.ts";
import { chmodSync, rmSync, type Stats } from "../../system/fs.ts";
import { allKeptObjects, objectFiles } from "../git/kept-objects.ts";

export interface DroppedObjects {
  /** The kept object files that no repository has any more, by name in the history's folder. */
  files: Map<string, Stats>;
  /** Those that a step may need, in sets that are of use only as a whole, ranked as pruning ranks content. */
  groups: { key: string; names: string[]; rank: number }[];
  /** The size of the copies of objects that a repository still has. Links to such take no room. */
  copiedBytes: number;
}

/** A set of objects that has lost all its files must not pass for that of an empty repository. */
export function removeEmptySets({ folder }: History, { files }: DroppedObjects): void {
  const touched = new Set(files.keys().map((name) => name.split("/")[1]));
  for (const kept of allKeptObjects(folder).filter((path) => touched.has(basename(path)))) {
    if (objectFiles(kept).length === 0) rmSync(onDisk(kept), { recursive: true, force: true });
  }
}

/** `oldest` is the position of the oldest step. What was dropped before that step, no step needs. */
export function droppedObjects({ root, folder }: History, head: Head, oldest: Position = Infinity): DroppedObjects {
  const sources = new Map(
    head.checkpoint?.state.repositories.map(({ commonDir, identity }) => [
      keyOf(identity),
      childOf(fromStored(commonDir, root), "objects"),
    ]),
  );
  const found: DroppedObjects = { files: new Map(), groups: [], copiedBytes: 0 };
  for (const kept of allKeptObjects(folder)) {
    const source = sources.get(basename(kept));
    const live = new Set(source ? objectFiles(source) : []);
    const dropped = objectFiles(kept).flatMap((name) => {
      const stats = statsOf(`${kept}/${name}`);
      if (!stats || stats.nlink > 1) return [];
      if (!live.has(name)) return { name: `objects/${basename(kept)}/${name}`, stats };
      found.copiedBytes += bytesOnDisk(stats.size);
      // The ctime of a link tells when the repository let go of it. This makes that of a copy tell the same.
      ifReachable(() => chmodSync(onDisk(`${kept}/${name}`), stats.mode));
      return [];
    });
    for (const { name, stats } of dropped) found.files.set(name, stats);
    const needed = dropped.filter(({ stats }) => stats.ctimeMs > oldest / 1000 - DAY_MS);
    // A repository that is gone comes back with all its objects or not at all.
    for (const group of Map.groupBy(needed, ({ name }) => (source ? name.replace(/\.\w+$/, "") : "")).values()) {
      const bytes = group.reduce((sum, { stats }) => sum + bytesOnDisk(stats.size), 0);
      found.groups.push({
        key: basename(kept),
        names: group.map(({ name }) => name),
        rank: source ? bytes * 100 : bytes / 100,
      });
    }
  }
  return found;
}
