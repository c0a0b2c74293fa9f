import type { Checkpoint, LeftOut } from "../store/step-format.ts";
import { allProjectStores, latestCheckpoint } from "../store/steps.ts";
import type { Bytes } from "../system/byte-paths.ts";

export const lastCheckpointOf = (project: Bytes): Checkpoint | undefined =>
  allProjectStores()
    .flatMap((store) => (store.project === project && latestCheckpoint(store)) || [])
    .sort((a, b) => b.time - a.time)[0];

/** What the project's last checkpoint could not save, by reason. Caches and build output go without saying. */
export function leftOutNow(project: Bytes): Map<LeftOut, Bytes[]> {
  const checkpoint = lastCheckpointOf(project);
  const paths = new Map<LeftOut, Bytes[]>(checkpoint?.partial ? [["many", [project]]] : []);
  for (const [path, { leftOut, role }] of Object.entries(checkpoint?.files ?? {})) {
    if (!leftOut || leftOut === "cache" || role === "generated") continue;
    if (!paths.has(leftOut)) paths.set(leftOut, []);
    paths.get(leftOut)?.push(path);
  }
  return paths;
}
