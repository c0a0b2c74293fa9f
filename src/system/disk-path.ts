import { dirname, sep } from "node:path";
import type { Bytes } from "./byte-paths.ts";

/** An absolute path with no link among its folders, as bytes. The compiler keeps it apart from text and relative names. */
export type DiskPath = Bytes & { readonly brand: "DiskPath" };

/** For a path that is known to be such, as one that `follow` or `locate` gave. */
export const diskPath = (absolute: Bytes): DiskPath => absolute as DiskPath;

/** `name` may have several parts, joined by `/` as git and the store join them. */
export const childOf = (folder: DiskPath, name: Bytes): DiskPath =>
  diskPath((folder.endsWith(sep) ? folder : folder + sep) + (sep === "/" ? name : name.replaceAll("/", sep)));

export const parentOf = (path: DiskPath): DiskPath => diskPath(dirname(path));

/** The reverse of `childOf`, for a path within the folder. Empty for the folder itself. */
export function nameWithin(path: DiskPath, folder: DiskPath): Bytes {
  const name = path.slice(folder.endsWith(sep) ? folder.length : folder.length + 1);
  return sep === "/" ? name : name.replaceAll(sep, "/");
}

/** The folders above a path, nearest first. */
export function* parentsOf(path: DiskPath): Generator<DiskPath> {
  for (let [child, parent] = [path, parentOf(path)]; parent !== child; [child, parent] = [parent, parentOf(parent)]) {
    yield parent;
  }
}
