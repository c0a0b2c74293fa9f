import { join } from "node:path";
import { codeOf } from "../system/errors.ts";
import { appendFileSync, renameSync, rmSync, statSync } from "../system/fs.ts";
import { readJsonLines } from "./json-lines.ts";
import { inWritableStore, OWNER_ONLY_FILE, readableFolders } from "./location.ts";
import { TRIAL_VARIABLE } from "./stamps.ts";

/** Version 1: one JSON object per line. A full file takes the older one's place. */
const AREA = "errors-v1";
const [OLDER, NEWER] = ["older.jsonl", "errors.jsonl"];
const MAX_FILE_BYTES = 32 << 10;

export type Activity =
  | "reading the config"
  | "reading the agent's settings"
  | "reading the hook's payload"
  | "answering a hook"
  | "running a feature"
  | "defining shell functions"
  | "choosing a filter"
  | "filtering"
  | "taking a checkpoint"
  | "storing an output"
  | "recording statistics"
  | "migrating old data"
  | "clearing out old data";

export interface LoggedError {
  time: number;
  activity: Activity;
  /** The agent, filter, feature or settings file concerned. */
  subject?: string | undefined;
  /** The error's class and code. Never its message, which may quote a payload or a command. */
  kind: string;
}

/** Notes, for `rtk doctor`, an error that must not stop the agent's command. Never throws. */
export function logError(activity: Activity, error: unknown, subject?: string): undefined {
  if (process.env[TRIAL_VARIABLE]) return;
  const kind = [error instanceof Error ? error.name : "Error", codeOf(error) ?? []].flat().join(" ");
  const entry: LoggedError = { time: Date.now(), activity, subject, kind };
  inWritableStore(AREA, (folder) => {
    const file = join(folder, NEWER);
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES) renameSync(file, join(folder, OLDER));
    appendFileSync(file, `\n${JSON.stringify(entry)}`, { mode: OWNER_ONLY_FILE });
  });
}

/** `logError` as a handler for `catch`. */
export const swallow =
  (activity: Activity, subject?: string) =>
  (error: unknown): undefined =>
    logError(activity, error, subject);

/** Oldest first. */
export const readErrors = (): LoggedError[] => readJsonLines(AREA, [OLDER, NEWER]);

export function clearErrors(): void {
  for (const folder of readableFolders(AREA)) rmSync(folder, { recursive: true, force: true });
}
