import { version } from "../../../package.json";
import { AGENTS } from "../../../protocols/agents.ts";
import { loadConfig } from "../../config/load.ts";
import { type Activity, type LoggedError, readErrors } from "../../store/error-log.ts";
import { DAY_MS } from "../../store/retention.ts";
import { dataFolder } from "../../system/folders.ts";
import { projectRoot } from "../../system/project.ts";
import { type AgentReport, examineAgent } from "./agent.ts";
import { type CheckpointReport, examineCheckpoints } from "./checkpoints.ts";
import { error, type Finding } from "./finding.ts";
import { examineMachine } from "./machine.ts";

export interface DoctorReport {
  ok: boolean;
  rtk: { version: string; path: string; store: string };
  guardPacks: string[];
  checkpoints: CheckpointReport;
  agents: AgentReport[];
  /** Those that concern no one agent. */
  findings: Finding[];
  /** Like errors are one entry, with the latest's time. Newest first. */
  loggedErrors: (Omit<LoggedError, "time"> & { time: string; count: number })[];
}

const NOT_SET_UP = { problem: "rtk is not set up in any agent.", fix: "Run: rtk init" };
/** These files are checked afresh, so their logged errors are history as soon as they are corrected. */
const RECHECKED: readonly Activity[] = ["reading the config", "reading the agent's settings"];

export async function examine(cwd: string): Promise<DoctorReport> {
  const here = { projects: [...new Set([projectRoot(cwd), cwd])], env: process.env };
  const config = await loadConfig(cwd);
  const errors = readErrors();
  const reports = await Promise.all([...AGENTS.keys()].map((name) => examineAgent(name, here, config)));
  const agents = reports.filter((report) => report !== undefined);
  const isSetUp = agents.some(({ registered }) => registered);
  const findings = [...(isSetUp ? [] : [error(NOT_SET_UP)]), ...examineMachine(cwd), ...recentErrors(errors)];
  return {
    ok: [...findings, ...agents.flatMap((agent) => agent.findings)].every(({ level }) => level !== "error"),
    rtk: { version, path: process.execPath, store: dataFolder() },
    guardPacks: [...new Set(config.guard.packs)],
    checkpoints: examineCheckpoints(cwd, config, isSetUp),
    agents,
    findings,
    loggedErrors: grouped(errors),
  };
}

function recentErrors(errors: readonly LoggedError[]): Finding[] {
  const { length } = errors.filter(({ time, activity }) => Date.now() - time < DAY_MS && !RECHECKED.includes(activity));
  if (length === 0) return [];
  const problem = `rtk logged ${length} ${length === 1 ? "error" : "errors"} in the last day, and let the commands run.`;
  return [
    error({ problem, fix: "Correct what the log names, or report it as a bug. Then run: rtk doctor --clear-log" }),
  ];
}

function grouped(errors: readonly LoggedError[]): DoctorReport["loggedErrors"] {
  const alike = Map.groupBy(errors.toReversed(), ({ activity, subject, kind }) => `${activity} ${subject} ${kind}`);
  return [...alike.values()].flatMap(([latest, ...earlier]) =>
    latest ? { ...latest, time: new Date(latest.time).toISOString(), count: earlier.length + 1 } : [],
  );
}
