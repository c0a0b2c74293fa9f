import { join } from "node:path";
import type { Unsaved } from "../../store/history-format.ts";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../../store/location.ts";
import { writeWhole } from "../../store/records.ts";
import { type Bytes, ifReachable, namesIn, onDisk, statsOf, toBytes } from "../../system/byte-paths.ts";
import { type DiskPath, diskPath } from "../../system/disk-path.ts";
import { codeOf } from "../../system/errors.ts";
import * as fs from "../../system/fs.ts";
import { Git } from "./client.ts";

// Git never changes an object's file, so hard links to them keep a repository's history through `rm -rf .git` or a
// pruning `gc`, at no cost while the repository has them too.

const OBJECT_FOLDER = /^([\da-f]{2}|pack|info)$/;
const OBJECT_FILE = /^([\da-f]{38,}|(pack|loose)-[\da-f]+\.(pack|idx|promisor|mtimes)|alternates)$/;
const COPIED_BYTES_PER_MS = 100_000;

export const keptObjectsPath = (folder: string, key: string): DiskPath =>
  diskPath(toBytes(join(folder, "objects", key)));

export const allKeptObjects = (folder: string): DiskPath[] =>
  (ifReachable(() => fs.readdirSync(join(folder, "objects"))) ?? []).map((key) => keptObjectsPath(folder, key));

/** The files in a folder of objects, each as `folder/name`. A pack comes after its index. */
export function objectFiles(objects: Bytes): Bytes[] {
  const list = (path: Bytes, pattern: RegExp): Bytes[] =>
    (ifReachable(() => namesIn(path)) ?? []).filter((name) => pattern.test(name)).sort();
  return list(objects, OBJECT_FOLDER).flatMap((folder) =>
    list(`${objects}/${folder}`, OBJECT_FILE).map((name) => `${folder}/${name}`),
  );
}

export interface LinkBudget {
  /** As `performance.now()` counts. */
  deadline: number;
  /** For copies, where the two folders are on different volumes. */
  bytes: number;
  folderMode?: number;
}

/** Gives `target` the object files of `source` that it lacks. Says why, if it has not got them all. */
export function linkObjects(source: Bytes, target: Bytes, budget: LinkBudget): Unsaved | undefined {
  const [all, had] = [objectFiles(source), new Set(objectFiles(target))];
  const missing = all.filter((name) => !had.has(name));
  for (const folder of new Set(["pack", ...missing.map((name) => name.slice(0, name.indexOf("/")))])) {
    fs.mkdirSync(onDisk(`${target}/${folder}`), { recursive: true, mode: budget.folderMode ?? OWNER_ONLY_FOLDER });
  }
  for (const name of missing) {
    if (performance.now() > budget.deadline) return "time";
    try {
      fs.linkSync(onDisk(`${source}/${name}`), onDisk(`${target}/${name}`));
    } catch (error) {
      // Git has packed it just now, or another rtk has come first.
      if (codeOf(error) !== "ENOENT" && codeOf(error) !== "EEXIST") return copyObjects(all, source, target, budget);
    }
  }
  return undefined;
}

/** Small files first, which hold the newest work. */
function copyObjects(names: readonly Bytes[], source: Bytes, target: Bytes, budget: LinkBudget): Unsaved | undefined {
  const files = names.map((name) => ({ name, size: statsOf(`${source}/${name}`)?.size ?? 0 }));
  let total = 0;
  for (const { name, size } of files.sort((a, b) => a.size - b.size)) {
    total += size;
    if (total > budget.bytes) return "room";
    if (statsOf(`${target}/${name}`)) continue;
    if (performance.now() + size / COPIED_BYTES_PER_MS > budget.deadline) return "time";
    const part = onDisk(`${target}/${process.pid}.part`);
    try {
      fs.copyFileSync(onDisk(`${source}/${name}`), part, fs.constants.COPYFILE_FICLONE);
      if (budget.folderMode === undefined) fs.chmodSync(part, OWNER_ONLY_FILE);
      fs.renameSync(part, onDisk(`${target}/${name}`));
    } catch (error) {
      fs.rmSync(part, { force: true });
      if (codeOf(error) !== "ENOENT") return codeOf(error) === "EACCES" ? "unreadable" : "room";
    }
  }
  return undefined;
}

/**
 * A git that reads objects from the folders given, whether or not their repositories are still there. It runs in an
 * empty repository in the history's `folder`. `sample` is any id, whose length tells the hash in use.
 */
export function objectReader(folder: string, alternates: readonly Bytes[], sample: string): Git {
  const hash = sample.length > 40 ? "sha256" : "sha1";
  const empty = join(folder, `reader-${hash}`);
  if (!fs.existsSync(join(empty, "HEAD"))) {
    for (const name of ["objects", "refs"])
      fs.mkdirSync(join(empty, name), { recursive: true, mode: OWNER_ONLY_FOLDER });
    const format = `[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = ${hash}\n`;
    if (hash !== "sha1") writeWhole(join(empty, "config"), format);
    writeWhole(join(empty, "HEAD"), "ref: refs/heads/main\n");
  }
  return new Git({ gitDir: diskPath(toBytes(empty)) }, { alternates: alternates.filter((path) => statsOf(path)) });
}
