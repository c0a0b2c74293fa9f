import { join } from "node:path";
import { readdirSync, rmSync, statSync } from "../system/fs.ts";

export const HOUR_MS = 3_600_000;
export const DAY_MS = 86_400_000;

export interface Limits {
  maxAgeMs: number;
  maxBytes?: number;
  maxFiles?: number;
}

/** Deletes a folder's files that are past the age, then the oldest of those past the size. Safe to run in parallel. */
export function pruneFiles(folder: string, { maxAgeMs, maxBytes = Infinity, maxFiles = Infinity }: Limits): void {
  const files = readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? [{ path, size: stats.size, modified: stats.mtimeMs }] : [];
  });
  let total = 0;
  for (const [index, file] of files.sort((a, b) => b.modified - a.modified).entries()) {
    total += file.size;
    const overSize = index > 0 && (total > maxBytes || index >= maxFiles);
    if (overSize || Date.now() - file.modified > maxAgeMs) rmSync(file.path, { force: true });
  }
}
