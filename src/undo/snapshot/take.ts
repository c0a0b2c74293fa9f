import { dirname } from "node:path";
import type { Config } from "../../config/config.ts";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER, openArea } from "../../store/location.ts";
import {
  type Contents,
  type Entry,
  FILES_PER_FOLDER,
  type FileEntry,
  SNAPSHOTS_AREA,
  storedPath,
} from "../../store/snapshot-format.ts";
import { addSnapshot } from "../../store/snapshots.ts";
import { type Bytes, onDisk, statsOf } from "../../system/byte-paths.ts";
import { messageOf, UserError } from "../../system/errors.ts";
import { isWithin } from "../../system/folders.ts";
import { chmodSync, constants, copyFileSync, linkSync, mkdirSync } from "../../system/fs.ts";
import { writePack } from "../git/objects.ts";
import type { Loss } from "../loss/loss.ts";
import { storesFor } from "./places.ts";
import { summarise } from "./summary.ts";
import { survey } from "./survey.ts";

/** Up to here copying is quick, and the usual store is worth more than a link into one on the same volume. */
const QUICK_COPY = { files: 200, bytes: 16 << 20 };

export interface Occasion {
  command: string;
  cwd: Bytes;
  settings: Config["undo"];
}

/** Stores what is about to be lost. Undefined if that is nothing; throws if it cannot be stored anywhere. */
export function takeSnapshot(
  loss: Loss,
  { command, cwd, settings }: Occasion,
): { id: string; area: string } | undefined {
  const { git = [] } = loss;
  const { entries, skipped } = survey(loss.files, settings);
  if (entries.length === 0 && git.length === 0) return undefined;
  const contents: Contents = { entries, skipped, git: git.map(({ state }) => state) };
  const within = commonFolder([...entries.map(({ path }) => path), ...contents.git.map((g) => g.repository.workTree)]);
  const about = { command, cwd, within, summary: summarise(contents, within) };
  const linkable = entries.filter((entry): entry is FileEntry => entry.kind === "file" && entry.linked);
  const large = linkable.length > QUICK_COPY.files || sizeOf(linkable) > QUICK_COPY.bytes;

  const fill = (folder: string): [Contents, number] => {
    const kept = keepFiles(entries, folder, settings.maxMegabytes);
    const packs = git.map((item, index) => writePack(item, `${folder}/${index}.pack`));
    return [{ ...contents, entries: kept }, packs.reduce((sum, size) => sum + size, sizeOf(kept))];
  };
  const problems = new Set<string>();
  for (const root of storesFor(cwd, loss.files, large ? linkable[0]?.path : undefined)) {
    try {
      const area = openArea(root, SNAPSHOTS_AREA);
      return { id: addSnapshot(area, about, fill), area };
    } catch (error) {
      problems.add(messageOf(error).replace(/ -> '.*|, (mkdir|open|write)\b.*/s, ""));
    }
  }
  throw new UserError([...problems].join("; ") || "it would delete rtk's stores as well");
}

/** Links what may be linked and copies the rest, sharing blocks where the file system can. */
function keepFiles(entries: readonly Entry[], folder: string, maxMegabytes: number): Entry[] {
  for (let index = 0; index < entries.length; index += FILES_PER_FOLDER) {
    mkdirSync(dirname(storedPath(folder, index)), OWNER_ONLY_FOLDER);
  }
  const kept = entries.map((entry, index) =>
    entry.kind !== "file" || !entry.linked || link(entry.path, storedPath(folder, index))
      ? entry
      : { ...entry, linked: false },
  );
  const isCopied = (entry: Entry): boolean => entry.kind === "file" && !entry.linked;
  if (sizeOf(kept.filter(isCopied)) > maxMegabytes * 2 ** 20) {
    throw new UserError(`it needs a copy of more than ${maxMegabytes} MB (undo.max_megabytes)`);
  }
  return kept.map((entry, index) => {
    try {
      if (!isCopied(entry)) return entry;
      copyFileSync(onDisk(entry.path), storedPath(folder, index), constants.COPYFILE_FICLONE);
      chmodSync(storedPath(folder, index), OWNER_ONLY_FILE);
      return entry;
    } catch (error) {
      // Another program may have deleted it in the meantime.
      if (statsOf(entry.path)) throw error;
      return { kind: "absent", path: entry.path };
    }
  });
}

function link(path: Bytes, stored: string): boolean {
  try {
    linkSync(onDisk(path), stored);
    return true;
  } catch {
    return false;
  }
}

const sizeOf = (entries: readonly Entry[]): number =>
  entries.reduce((sum, entry) => sum + (entry.kind === "file" ? entry.size : 0), 0);

function commonFolder(paths: readonly Bytes[]): Bytes {
  let common = dirname(paths[0] ?? "/");
  for (const path of paths) while (!isWithin(path, common) && common !== dirname(common)) common = dirname(common);
  return common;
}
