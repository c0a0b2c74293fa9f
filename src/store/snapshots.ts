import { dirname, join } from "node:path";
import { type Bytes, ifReachable, statsOf, toText } from "../system/byte-paths.ts";
import { UserError } from "../system/errors.ts";
import { ancestors, storeRoots } from "../system/folders.ts";
import { readdirSync, renameSync, rmSync } from "../system/fs.ts";
import { readableFolders } from "./location.ts";
import { readJsonFile } from "./records.ts";
import { type About, type Contents, SNAPSHOTS_AREA } from "./snapshot-format.ts";

// Snapshots are what rtk 0.1 stored in place of steps. They are only read and deleted.

export interface Snapshot {
  id: string;
  folder: string;
  time: number;
  /** False if it is still being written or deleted, or its writer was killed. */
  whole: boolean;
}

/** `time` is in microseconds, so that two snapshots are never of one age. */
const NAME = /^(\d+)-([0-9a-f]{6})(?:-(\d+)|\.part)$/;

/** Version 1 also kept snapshots in the `.git` of a folder at or above this one. */
export function storeRootsFrom(cwd: Bytes): string[] {
  const gitFolders = ancestors(cwd).map((folder) => join(folder, ".git"));
  const inRepositories = gitFolders.flatMap((path) => (statsOf(path)?.isDirectory() ? join(toText(path), "rtk") : []));
  return [...storeRoots(), ...inRepositories];
}

/** All that someone who stands in `cwd` can reach, newest first. */
export function listSnapshots(cwd: Bytes): Snapshot[] {
  const snapshots = readableFolders(SNAPSHOTS_AREA, storeRootsFrom(cwd)).flatMap((area) =>
    (ifReachable(() => readdirSync(area)) ?? []).flatMap((name) => {
      const [, time, id, bytes] = NAME.exec(name) ?? [];
      const whole = bytes !== undefined;
      return id ? [{ id, folder: join(area, name), time: Number(time) / 1000, whole }] : [];
    }),
  );
  return snapshots.sort((a, b) => b.time - a.time);
}

export const readAbout = (snapshot: Snapshot): About => readJson(snapshot, "about.json");

export const readContents = (snapshot: Snapshot): Contents => readJson(snapshot, "contents.json");

function readJson<T>({ id, folder }: Snapshot, name: string): T {
  const value = readJsonFile<T>(join(folder, name));
  if (!value) throw new UserError(`snapshot ${id} is damaged: ${join(folder, name)} cannot be read`);
  return value;
}

export function deleteSnapshot({ id, folder }: Snapshot): void {
  // Renamed first, so that half of one is never taken for a whole.
  const part = join(dirname(folder), `0-${id}.part`);
  ifReachable(() => renameSync(folder, part));
  rmSync(part, { recursive: true, force: true });
}
