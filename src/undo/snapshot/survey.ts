import { basename, dirname } from "node:path";
import type { Config } from "../../config/config.ts";
import type { Entry } from "../../store/snapshot-format.ts";
import { type Bytes, ifReachable, namesIn, onDisk, statsOf, toBytes } from "../../system/byte-paths.ts";
import { UserError } from "../../system/errors.ts";
import type { Stats } from "../../system/fs.ts";
import { accessSync, constants, readlinkSync } from "../../system/fs.ts";
import type { Target } from "../loss/loss.ts";

export const MAX_ENTRIES = 1_000_000;
/** The file by which tools such as cargo and pytest mark a folder as their cache. */
const CACHE_TAG = "CACHEDIR.TAG";

const CACHES = [
  ["node_modules", ".next", ".nuxt", ".turbo", ".parcel-cache"],
  ["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".venv"],
].flat();

export interface Survey {
  entries: Entry[];
  skipped: Bytes[];
}

/** Lists what is now at the targets paths, and which of the files a hard link would keep safe. */
export function survey(targets: readonly Target[], { skip, skipCaches }: Config["undo"]): Survey {
  const skipNames = new Set([...skip.map(toBytes), ...(skipCaches ? CACHES : [])]);
  const entries = new Map<Bytes, Entry>();
  const skipped: Bytes[] = [];

  const visit = (path: Bytes, stats: Stats, recursive: boolean, unlinked: boolean): void => {
    if (entries.size >= MAX_ENTRIES) throw new UserError(`it touches more than ${MAX_ENTRIES} files`);
    const { uid, gid, size, mtimeMs: modified } = stats;
    const mode = stats.mode & 0o7777;
    if (stats.isFile()) {
      const earlier = entries.get(path);
      // Through a second name, the file could still be written to.
      const linked = unlinked && stats.nlink === 1 && (earlier?.kind !== "file" || earlier.linked);
      entries.set(path, { kind: "file", path, size, linked, mode, uid, gid, modified });
    } else if (stats.isSymbolicLink()) {
      entries.set(path, { kind: "link", path, target: readlinkSync(onDisk(path), "latin1"), mode, uid, gid, modified });
    } else if (stats.isDirectory()) {
      const names = (recursive && ifReachable(() => namesIn(path))) || [];
      if (recursive && (skipNames.has(basename(path)) || (skipCaches && names.includes(CACHE_TAG)))) {
        skipped.push(path);
        return;
      }
      entries.set(path, { kind: "folder", path, mode, uid, gid, modified });
      const removable = unlinked && isWritable(path);
      for (const name of names) {
        const child = statsOf(`${path}/${name}`);
        if (child) visit(`${path}/${name}`, child, true, removable);
      }
    }
  };

  for (const { path, recursive = false, unlinked = false, mayAppear } of targets) {
    const stats = statsOf(path);
    if (stats) visit(path, stats, recursive, unlinked && (stats.isDirectory() || isWritable(dirname(path))));
    else if (mayAppear) entries.set(path, { kind: "absent", path });
  }
  return { entries: [...entries.values()], skipped };
}

/** In a folder that is not, a deletion fails and the file lives on. */
function isWritable(folder: Bytes): boolean {
  try {
    accessSync(onDisk(folder), constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
