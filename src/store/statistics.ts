import { join } from "node:path";
import { appendFileSync } from "../system/fs.ts";
import { readJsonLines } from "./json-lines.ts";
import { inWritableStore, OWNER_ONLY_FILE } from "./location.ts";

/** Version 1: one JSON object per line. Appending costs the same at any size, and parallel appends do not mix. */
const AREA = "statistics-v1";
const FILE = "events.jsonl";

/** Bytes, then estimated tokens. */
export type Size = [number, number];

export interface RunEvent {
  kind: "run";
  /** When it ended, in milliseconds since 1970, and how long it took. */
  time: number;
  duration: number;
  /** The program, with its subcommand where that is a well-known one. Never an argument. */
  name: string;
  /** Sixteen bits from the arguments: enough to notice a rerun, too few to tell what they were. */
  fingerprint: number;
  folder: string;
  agent?: string | undefined;
  failed: boolean;
  /** Absent for a command whose output rtk did not read. */
  compaction?: { rule: string; raw: Size; shown: Size; recallIds: string[] } | undefined;
}

export interface RecallEvent {
  kind: "recall";
  time: number;
  id: string;
  shown: Size;
}

export type StatisticsEvent = RunEvent | RecallEvent;

export function recordEvent(event: StatisticsEvent): void {
  // The line break comes first, so that a line cut short by a full disk cannot spoil the next one.
  const line = `\n${JSON.stringify(event)}`;
  inWritableStore(AREA, (folder) => appendFileSync(join(folder, FILE), line, { mode: OWNER_ONLY_FILE }));
}

/** All events, oldest first. */
export const readEvents = (): StatisticsEvent[] => readJsonLines(AREA, [FILE]);
