import { dirname, join } from "node:path";
import type { Config } from "../config/config.ts";
import { ifReachable } from "../system/byte-paths.ts";
import { UserError } from "../system/errors.ts";
import { chmodSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "../system/fs.ts";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "./location.ts";
import { DAY_MS } from "./retention.ts";
import type { About, Contents } from "./snapshot-format.ts";

export interface Snapshot {
  id: string;
  folder: string;
  time: number;
  bytes: number;
  /** False if it is still being written or deleted, or its writer was killed. */
  whole: boolean;
}

/** `time` is in microseconds, so that two snapshots are never of one age. */
const NAME = /^(\d+)-([0-9a-f]{6})(?:-(\d+)|\.part)$/;
/** Nothing this young is pruned: there must be time to notice the mistake. */
const GRACE_MS = 3_600_000;
/** Every save lists the store, so the number is capped to keep that quick. */
const MAX_SNAPSHOTS = 2000;

/** Adds a snapshot to a store's area. `fill` writes the contents into a folder and says how many bytes they take. */
export function addSnapshot(area: string, about: About, fill: (folder: string) => [Contents, number]): string {
  const id = Math.random().toString(16).slice(2, 8).padEnd(6, "0");
  const stem = join(area, `${Math.round((performance.timeOrigin + performance.now()) * 1000)}-${id}`);
  const part = `${stem}.part`;
  try {
    mkdirSync(part, OWNER_ONLY_FOLDER);
    // The umask may have taken the owner's own rights.
    chmodSync(part, OWNER_ONLY_FOLDER);
    const [contents, bytes] = fill(part);
    writeFileSync(join(part, "contents.json"), JSON.stringify(contents), { mode: OWNER_ONLY_FILE });
    writeFileSync(join(part, "about.json"), JSON.stringify(about), { mode: OWNER_ONLY_FILE });
    renameSync(part, `${stem}-${bytes}`);
    return id;
  } catch (error) {
    rmSync(part, { recursive: true, force: true });
    throw error;
  }
}

/** Newest first. */
export function listSnapshots(areas: readonly string[]): Snapshot[] {
  const snapshots = areas.flatMap((area) =>
    (ifReachable(() => readdirSync(area)) ?? []).flatMap((name) => {
      const [, time, id, bytes] = NAME.exec(name) ?? [];
      const whole = bytes !== undefined;
      return id ? [{ id, folder: join(area, name), time: Number(time) / 1000, bytes: Number(bytes ?? 0), whole }] : [];
    }),
  );
  return snapshots.sort((a, b) => b.time - a.time);
}

export const readAbout = (snapshot: Snapshot): About => readJson(snapshot, "about.json");

export const readContents = (snapshot: Snapshot): Contents => readJson(snapshot, "contents.json");

function readJson<T>({ id, folder }: Snapshot, name: string): T {
  try {
    return JSON.parse(readFileSync(join(folder, name), "utf8"));
  } catch {
    throw new UserError(`snapshot ${id} is damaged: ${join(folder, name)} cannot be read`);
  }
}

export function deleteSnapshot({ id, folder }: Snapshot): void {
  // Renamed first, so that half of one is never taken for a whole.
  const part = join(dirname(folder), `0-${id}.part`);
  ifReachable(() => renameSync(folder, part));
  rmSync(part, { recursive: true, force: true });
}

/** Deletes snapshots past the age, and those that no longer fit the size after the newer ones. */
export function pruneSnapshots(area: string, { maxAgeDays, maxMegabytes }: Config["undo"]): void {
  let room = maxMegabytes * 2 ** 20;
  for (const [index, snapshot] of listSnapshots([area]).entries()) {
    const age = Date.now() - snapshot.time;
    const fits = snapshot.whole && snapshot.bytes <= room && index < MAX_SNAPSHOTS;
    if (age > maxAgeDays * DAY_MS || (!fits && age > GRACE_MS)) deleteSnapshot(snapshot);
    else if (fits) room -= snapshot.bytes;
  }
}
