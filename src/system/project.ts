import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import { ancestors } from "./folders.ts";

/** The repository that a folder lies in; the folder itself if there is none. */
export const projectRoot = (cwd: string): string =>
  ancestors(cwd).find((folder) => existsSync(join(folder, ".git"))) ?? cwd;

export const isWithin = (folder: string, root: string): boolean => `${folder}${sep}`.startsWith(join(root, sep));
