import { join } from "node:path";
import { dataFolder, storeRoots } from "../system/folders.ts";
import { lstatSync, mkdirSync, statSync } from "../system/fs.ts";

export const OWNER_ONLY_FILE = 0o600;
export const OWNER_ONLY_FOLDER = 0o700;

/**
 * Runs `use` on the folder `area` in the first store where it succeeds; undefined if it throws in all of them.
 * An area's name ends in its format's version, such as `outputs-v1`.
 */
export function inWritableStore<T>(area: string, use: (folder: string) => T): T | undefined {
  for (const root of storeRoots()) {
    try {
      return use(openArea(root, area));
    } catch {
      // Read-only or full: the next place may do.
    }
  }
  return undefined;
}

/** The folder `area` in one store, made if need be. Throws if the store cannot be used. */
export function openArea(root: string, area: string): string {
  mkdirSync(root, { recursive: true, mode: OWNER_ONLY_FOLDER });
  if (!isOwn(root)) throw new Error(`${root} is not your own folder`);
  const folder = join(root, area);
  mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
  return folder;
}

/** Every place where an area's files may be. */
export function readableFolders(area: string, roots = storeRoots()): string[] {
  return roots.filter(isOwn).map((root) => join(root, area));
}

/** In a shared temporary folder, someone else could have put a folder or a link there first. */
function isOwn(root: string): boolean {
  try {
    const stats = root === dataFolder() ? statSync(root) : lstatSync(root);
    return stats.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid);
  } catch {
    return false;
  }
}

/** Six hex digits: short enough to type, so the caller must check that it is free. */
export const randomId = (): string => Math.random().toString(16).slice(2, 8).padEnd(6, "0");

/** A short name for a file, made from any text. */
export const keyOf = (...parts: readonly (string | undefined)[]): string => Bun.hash(parts.join("\0")).toString(36);
