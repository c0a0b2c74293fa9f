import { loadConfig } from "../../config/load.ts";
import { deleteRecord, readRecords, writeRecord } from "../../store/records.ts";
import { DAY_MS } from "../../store/retention.ts";
import { maskCredentials, shownArgv } from "../../system/credentials.ts";
import { isInProject, realFolder } from "../../system/project.ts";
import type { EndedCommand } from "../feature.ts";
import { checksIn } from "./checks.ts";

/** Version 1: one JSON file for each command that failed when it last ran. */
const AREA = "memory-failing-v1";
const LIMITS = { maxAgeMs: 30 * DAY_MS, maxFiles: 100 };
const LONGEST_COMMAND = 500;
/** It was not found, or someone stopped it. */
const NO_VERDICT = [126, 127, 130, 143];

export interface Failure {
  name: string;
  command: string;
  cwd: string;
  exit: number;
  time: number;
  recallId?: string | undefined;
  /** A hash of each of its checks that has not passed since. */
  open: string[];
}

/** Notes a failure, or strikes off what has now passed. */
export async function noteOutcome({ command, cwd: folder, exit, keepOutput }: EndedCommand): Promise<void> {
  const cwd = realFolder(folder);
  const open = checksIn(command, cwd, await loadConfig(cwd)).map((check) => hashOf(check));
  if (open.length === 0 || exit === undefined || NO_VERDICT.includes(exit)) return;
  if (exit === 0) return clearPassed(open);
  const line = typeof command === "string" ? maskCredentials(command.trim()) : shownArgv(command);
  const failure = { command: line.slice(0, LONGEST_COMMAND), cwd, exit, time: Date.now(), recallId: keepOutput() };
  save({ name: hashOf(open), ...failure, open });
}

export const failuresIn = (project: string): Failure[] => allFailures().filter(({ cwd }) => isInProject(cwd, project));

export const allFailures = (): Failure[] => readRecords(AREA);

export const dropFailure = ({ name }: Failure): void => deleteRecord(AREA, name);

function clearPassed(passed: readonly string[]): void {
  for (const failure of allFailures()) {
    const open = failure.open.filter((check) => !passed.includes(check));
    if (open.length === 0) dropFailure(failure);
    else if (open.length < failure.open.length) save({ ...failure, open });
  }
}

const save = (failure: Failure): boolean => writeRecord(AREA, failure.name, failure, LIMITS);

const hashOf = (value: object): string => Bun.hash(JSON.stringify(value)).toString(16);
