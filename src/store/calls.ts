import { basename, dirname, join } from "node:path";
import type { Config } from "../config/config.ts";
import { ifReachable, statsOf } from "../system/byte-paths.ts";
import { storeRoots } from "../system/folders.ts";
import { existsSync, lutimesSync, mkdirSync, readdirSync, renameSync, rmSync } from "../system/fs.ts";
import { CALLS_FOLDER, type History } from "./histories.ts";
import { type Entry, HISTORY_AREA, type Origin, type Position, type StoredPath } from "./history-format.ts";
import { OWNER_ONLY_FOLDER, readableFolders } from "./location.ts";
import { readSealed, writeSealed } from "./records.ts";

/** What a call's line spells out, as it was before the call. */
export interface NamedSave<Path = StoredPath> {
  entries: [Path, Entry][];
  /** The folders among them that are listed with all that they hold. */
  trees: Path[];
  /** The call deletes or overwrites some of them, if it runs. */
  isDestructive: boolean;
}

export const NOTHING_NAMED: NamedSave = { entries: [], trees: [], isDestructive: false };

/** A tool call that has begun in one project. */
export interface CallRecord {
  /** The id that its step is to have, if it has been given one already. */
  id?: string;
  origin: Origin<StoredPath>;
  /** Where the log stood when it began, and the time then. */
  position: Position;
  time: number;
  settings: Config["undo"];
  /** `missed`: the checkpoint at its start failed. */
  checkpoint: "taken" | "missed" | "none";
  /** The pid of the hook, while that still holds the call back. */
  heldBackBy?: number | undefined;
  named: NamedSave;
  /** The paths that it says it writes. */
  writes: StoredPath[];
  /** It runs on after the agent has reported its end. */
  inBackground?: boolean | undefined;
  /** When its end was reported, and whether hooks of the user's run then, which may change its files once more. */
  ended?: { time: number; hasOtherHooks: boolean };
}

/**
 * `passed`: something else has happened since, so the call is over, unless the agent still reports its end.
 * `overdue`: the agent has reported its end, but that hook could take no checkpoint, and the next one must do its work.
 */
export type CallStage = "open" | "passed" | "overdue" | "ended";

export interface CallKeys {
  /** Of the session or subagent. */
  caller: string;
  call: string;
}

/** All that a hook needs to find a call is in its file's name, so that most hooks read no file. */
export interface StoredCall extends CallKeys {
  token: string;
  stage: CallStage;
  /** Its history's folder. */
  folder: string;
  /** Without the stage. */
  stem: string;
}

const NAME = /^(\w+)-(\w+)-(\w+)-(\w+)\.(open|passed|overdue|ended)$/;
const STAGES: readonly CallStage[] = ["open", "passed", "overdue", "ended"];

/** Sorts by the time of its making. */
export const newToken = (): string => Date.now().toString(36) + Math.random().toString(36).slice(2, 8);

/** Oldest first. */
export function listCalls(): StoredCall[] {
  const used = storeRoots().filter((root) => existsSync(join(root, HISTORY_AREA, CALLS_FOLDER)));
  return readableFolders(HISTORY_AREA, used).flatMap((area) =>
    (ifReachable(() => readdirSync(`${area}/${CALLS_FOLDER}`)) ?? []).sort().flatMap((name) => {
      const [, token, history = "", caller = "", call = "", stage] = NAME.exec(name) ?? [];
      const places = { folder: join(area, history), stem: `${area}/${CALLS_FOLDER}/${name.split(".")[0]}` };
      return token ? [{ token, caller, call, stage: stage as CallStage, ...places }] : [];
    }),
  );
}

export const callsOf = ({ folder }: History): StoredCall[] => listCalls().filter((call) => call.folder === folder);

export function addCall({ folder }: History, token: string, keys: CallKeys, record: CallRecord): StoredCall {
  const calls = join(dirname(folder), CALLS_FOLDER);
  mkdirSync(calls, { recursive: true, mode: OWNER_ONLY_FOLDER });
  const stem = join(calls, [token, basename(folder), keys.caller, keys.call].join("-"));
  const call: StoredCall = { ...keys, token, stage: "open", folder, stem };
  writeCall(call, record);
  return call;
}

export function writeCall({ stem, stage }: StoredCall, record: CallRecord): void {
  writeSealed(`${stem}.${stage}`, record);
}

export const readCall = ({ stem, stage }: StoredCall): CallRecord | undefined => readSealed(`${stem}.${stage}`);

/** Does nothing if the call has left its stage meanwhile. */
export function moveCall({ stem, stage }: StoredCall, next: CallStage): void {
  ifReachable(() => renameSync(`${stem}.${stage}`, `${stem}.${next}`));
}

/** The one change to a call that needs no lock. */
export function markOverdue(call: StoredCall): void {
  for (const stage of ["open", "passed"] as const) moveCall({ ...call, stage }, "overdue");
}

/** A call's file has the time at which its caller was last seen at work. */
export function noteCallerAtWork({ stem, stage }: StoredCall): void {
  ifReachable(() => lutimesSync(`${stem}.${stage}`, new Date(), new Date()));
}

export const callerLastAtWork = ({ stem, stage }: StoredCall): number => statsOf(`${stem}.${stage}`)?.mtimeMs ?? 0;

export function deleteCall({ stem }: StoredCall): void {
  for (const stage of STAGES) rmSync(`${stem}.${stage}`, { force: true });
}
