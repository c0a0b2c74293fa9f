import { join } from "node:path";
import { ancestors, homeFolder } from "./folders.ts";
import { existsSync, realpathSync } from "./fs.ts";

export const realFolder = (folder: string): string => (existsSync(folder) ? realpathSync(folder) : folder);

/** The nearest repository or `known` project around a folder, else the folder itself. */
export function projectRoot(cwd: string, known: readonly string[] = []): string {
  const folder = realFolder(cwd);
  const tooWide = tooWideFolders();
  const isRoot = (path: string): boolean => known.includes(path) || existsSync(join(path, ".git"));
  return ancestors(folder).find((path) => !tooWide.includes(path) && isRoot(path)) ?? folder;
}

export const isInProject = (folder: string, project: string): boolean => projectRoot(folder, [project]) === project;

/** The home, the temporary folder and all above them are never taken for a project. */
const tooWideFolders = (): string[] => [realFolder(homeFolder()), ...temporaryFolders()].flatMap(ancestors);

export const isTooWide = (folder: string): boolean => tooWideFolders().includes(folder);

export const temporaryFolders = (): string[] => [process.env.TMPDIR || "/tmp", "/tmp"].map(realFolder);
