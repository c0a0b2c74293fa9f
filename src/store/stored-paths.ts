import { isAbsolute } from "node:path";
import { childOf, type DiskPath, diskPath, nameWithin } from "../system/disk-path.ts";
import { isWithin } from "../system/folders.ts";
import type { Origin, Step, StoredPath } from "./history-format.ts";

export const toStored = (path: DiskPath, root: DiskPath): StoredPath =>
  (isWithin(path, root) ? nameWithin(path, root) : path) as StoredPath;

export const fromStored = (path: StoredPath, root: DiskPath): DiskPath =>
  path === "" ? root : isAbsolute(path) ? diskPath(path) : childOf(root, path);

export const originWithPaths = <From, To>(origin: Origin<From>, convert: (path: From) => To): Origin<To> => ({
  ...origin,
  cwd: convert(origin.cwd),
});

export function stepWithPaths<From, To>(step: Step<From>, convert: (path: From) => To): Step<To> {
  const { takesBack } = step;
  return {
    ...step,
    cwd: convert(step.cwd),
    files: step.files.map((change) => ({
      ...change,
      path: convert(change.path),
      together: change.together === undefined ? undefined : convert(change.together),
    })),
    git: step.git.map((change) => ({ ...change, workTree: convert(change.workTree), gitDir: convert(change.gitDir) })),
    writes: step.writes?.map(convert),
    lost: step.lost?.map(convert),
    takesBack: takesBack && { ...takesBack, only: takesBack.only?.map(convert) },
  };
}
