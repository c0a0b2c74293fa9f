import { dirname, join } from "node:path";
import { storeRoots } from "../system/folders.ts";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "../system/fs.ts";
import { OWNER_ONLY_FOLDER, readableFolders } from "./location.ts";
import { readJsonFile, writeJsonFile } from "./records.ts";
import { type CallRecord, STEPS_AREA } from "./step-format.ts";
import type { ProjectStore } from "./steps.ts";

/** All that a hook needs to find a call is in its file's name, so that most hooks read no file. */
export interface StoredCall extends CallKeys {
  id: string;
  time: number;
  /** Its project's folder in the store. */
  folder: string;
  /** False once it has been given an end. It is kept in case the agent still reports the real one. */
  open: boolean;
  path: string;
}

export interface CallKeys {
  session: string;
  call: string;
}

const NAME = /^(\d+)-([0-9a-f]{6})-(\w+)-(\w+)-(\w+)\.(open|ended)$/;

export const keyOf = (...parts: readonly (string | undefined)[]): string => Bun.hash(parts.join("\0")).toString(36);

/** In milliseconds, with a fraction, so that two steps are never of one age. */
export const preciseTime = (): number => performance.timeOrigin + performance.now();

/** Oldest first. */
export function listCalls(): StoredCall[] {
  const used = storeRoots().filter((root) => existsSync(join(root, STEPS_AREA, "calls")));
  const calls = readableFolders(STEPS_AREA, used).flatMap((area) =>
    readdirSync(`${area}/calls`).flatMap((name) => {
      const [, time, id, project, session = "", call = "", state] = NAME.exec(name) ?? [];
      const places = { folder: join(area, project ?? ""), path: `${area}/calls/${name}` };
      return id ? [{ id, time: Number(time) / 1000, session, call, open: state === "open", ...places }] : [];
    }),
  );
  return calls.sort((a, b) => a.time - b.time);
}

export function writeCall(store: ProjectStore, id: string, { session, call }: CallKeys, record: CallRecord): void {
  const folder = join(dirname(store.folder), "calls");
  mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
  const name = [Math.round(record.started * 1000), id, keyOf(store.project), session, call].join("-");
  writeJsonFile(join(folder, `${name}.open`), record);
}

/** Another hook may have marked it as ended since it was listed. */
export const readCall = ({ path }: StoredCall): CallRecord | undefined =>
  readJsonFile(path) ?? readJsonFile(endedPath(path));

export const callExists = ({ path }: StoredCall): boolean => existsSync(path) || existsSync(endedPath(path));

export function markEnded({ path }: StoredCall): void {
  try {
    renameSync(path, endedPath(path));
  } catch {
    // Another hook came first, or a sandbox has made the store read-only. To end a call twice does no harm.
  }
}

export function deleteCall({ path }: StoredCall): void {
  for (const name of [path, endedPath(path)]) rmSync(name, { force: true });
}

const endedPath = (path: string): string => path.replace(/open$/, "ended");
