import { isAbsolute, join, sep } from "node:path";

/** node:os is loaded only without HOME, because it would add half a millisecond to every hook call. */
export const homeFolder = (): string => process.env.HOME || process.getBuiltinModule("node:os").homedir();

function xdgFolder(variable: string, fallback: string): string {
  const base = process.env[variable];
  return join(base && isAbsolute(base) ? base : join(homeFolder(), fallback), "rtk");
}

export const configFolder = (): string => xdgFolder("XDG_CONFIG_HOME", ".config");

/** Version 1: one file for each feature that is on in an install. It is the user's, so a repository cannot set it. */
export const switchFolder = (): string => join(configFolder(), "features-v1");

export const dataFolder = (): string => xdgFolder("XDG_DATA_HOME", ".local/share");

/** Where stored data may be, best first. Agents' sandboxes leave only a temporary folder writable. */
export function storeRoots(): string[] {
  const name = `rtk-${process.getuid?.() ?? "user"}`;
  const { TMPDIR, TEMP } = process.env;
  return [...new Set([dataFolder(), join(TMPDIR || TEMP || "/tmp", name), join("/tmp", name)])];
}

/** A folder and each of its parents, nearest first. */
export function ancestors(folder: string): string[] {
  const parent = join(folder, "..");
  return parent === folder || !isAbsolute(folder) ? [folder] : [folder, ...ancestors(parent)];
}

export const isWithin = (path: string, folder: string): boolean =>
  path.startsWith(folder) && (folder.endsWith("/") || [undefined, "/", sep].includes(path[folder.length]));
