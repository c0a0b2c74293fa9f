import { join } from "node:path";
import { dataFolder } from "../system/folders.ts";
import { listFiles, rmSync, unlinkSync } from "../system/fs.ts";
import { openArea } from "./location.ts";
import { readJsonFile, writeJsonFile } from "./records.ts";
import { DAY_MS, pruneFiles } from "./retention.ts";

// Never in the temporary fallback store, which a sandboxed command could write to.
const STOPPED = "stopped-v1";
const ALLOWED = "allowed-v1";

const STOPPED_LIMITS = { maxAgeMs: 7 * DAY_MS, maxFiles: 200 };

/** A line that the guard stopped. `hash` covers its folder, its text and all that it would run. */
export interface StoppedLine {
  hash: string;
  folder: string;
  line: string;
  reason: string;
}

export interface Allowance extends StoppedLine {
  /** Null if it holds for good. Any other holds once. */
  expires: number | null;
}

export const codeOf = (hash: string): string => hash.slice(0, 6);

const pathOf = (area: string, name: string): string => join(dataFolder(), area, `${name}.json`);

export function noteStoppedLine(stopped: StoppedLine): void {
  const folder = openArea(dataFolder(), STOPPED);
  writeJsonFile(pathOf(STOPPED, codeOf(stopped.hash)), stopped);
  pruneFiles(folder, STOPPED_LIMITS);
}

export const stoppedLine = (code: string): StoppedLine | undefined =>
  /^[\da-f]+$/.test(code) ? readJsonFile(pathOf(STOPPED, code)) : undefined;

export function allow(stopped: StoppedLine, always: boolean): void {
  openArea(dataFolder(), ALLOWED);
  for (const { hash } of storedAllowances().filter((allowance) => !isInForce(allowance))) revoke(hash);
  writeJsonFile(pathOf(ALLOWED, stopped.hash), { ...stopped, expires: always ? null : Date.now() + DAY_MS });
}

export const revoke = (hash: string): void => rmSync(pathOf(ALLOWED, hash), { force: true });

export const listAllowances = (): Allowance[] => storedAllowances().filter(isInForce);

export const isAllowed = (hash: string): boolean => isInForce(readJsonFile(pathOf(ALLOWED, hash)));

/** Of two hooks that want one allowance at the same time, only the one that deletes it gets it. The other throws. */
export function useAllowance(hash: string): boolean {
  const allowance = readJsonFile<Allowance>(pathOf(ALLOWED, hash));
  if (allowance && allowance.expires !== null) unlinkSync(pathOf(ALLOWED, hash));
  return isInForce(allowance);
}

const isInForce = (allowance: Allowance | undefined): boolean =>
  allowance !== undefined && (allowance.expires === null || allowance.expires > Date.now());

const storedAllowances = (): Allowance[] =>
  listFiles(join(dataFolder(), ALLOWED), "*.json").flatMap((path) => readJsonFile<Allowance>(path) ?? []);
