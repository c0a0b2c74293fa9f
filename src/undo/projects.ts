import { type Bytes, statsOf, toBytes, toText } from "../system/byte-paths.ts";
import { childOf, type DiskPath, diskPath, parentsOf } from "../system/disk-path.ts";
import { isWithin } from "../system/folders.ts";
import { isTooWide, projectRoot, realFolder } from "../system/project.ts";
import { isLinkedWorktree } from "./git/client.ts";

/** The nearest repository around a folder, or else the folder itself. */
export function projectOf(folder: Bytes): DiskPath {
  const found = projectRoot(toText(folder));
  // A name that is not UTF-8 does not survive as text, but the number of folders above it does.
  return diskPath(found.includes("\uFFFD") ? folder.split("/", found.split("/").length).join("/") : toBytes(found));
}

export const isRepository = (folder: DiskPath): boolean =>
  statsOf(childOf(folder, ".git")) !== undefined && !isTooWide(toText(folder));

/** Whether a project's checkpoints take in a path: with submodules and nested clones, but not other worktrees. */
export function isPartOf(path: DiskPath, project: DiskPath): boolean {
  if (path === project) return true;
  if (!isWithin(path, project) || isTooWide(toText(project))) return false;
  return ![path, ...parentsOf(path)].some((folder) => folder.length > project.length && isLinkedWorktree(folder));
}

/** The project of the folder in which the session began, wherever in it the agent has gone. */
export function projectOfSession(cwd: DiskPath, startedIn: string | undefined): DiskPath {
  const start = startedIn ? projectOf(toBytes(realFolder(startedIn))) : undefined;
  return start && isPartOf(cwd, start) ? start : projectOf(cwd);
}
