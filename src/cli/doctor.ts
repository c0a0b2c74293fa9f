import type { Command } from "commander";
import { visible } from "../config/print.ts";
import type { AgentReport } from "../reports/doctor/agent.ts";
import { type DoctorReport, examine } from "../reports/doctor/examine.ts";
import type { Finding } from "../reports/doctor/finding.ts";
import { localTime } from "../reports/gain/totals.ts";
import { clearErrors } from "../store/error-log.ts";
import { toBytes } from "../system/byte-paths.ts";
import { someOf } from "../undo/words.ts";
import { describePacks } from "./guard-packs.ts";
import { styled } from "./terminal.ts";

const ERRORS_SHOWN = 10;

export function addDoctor(program: Command): void {
  program
    .command("doctor")
    .alias("status")
    .description("check that rtk works in each agent, and say how to fix what does not")
    .option("--json", "print the report as JSON")
    .option("--check-store", "verify all that undo has stored, and name the steps that damage affects")
    .option("--clear-log", "first forget the errors that rtk has logged")
    .addHelpText("after", "\nExamples:\n  rtk doctor\n  rtk doctor --json")
    .action(doctor);
}

async function doctor({
  json,
  clearLog,
  checkStore,
}: {
  json?: boolean;
  clearLog?: boolean;
  checkStore?: boolean;
}): Promise<void> {
  if (checkStore) return (await import("./check-store.ts")).reportOnStore(json === true);
  if (clearLog) clearErrors();
  const report = await examine(process.cwd());
  console.log(json ? JSON.stringify({ version: 1, ...report }, null, 2) : asText(report));
  process.exitCode = report.ok ? 0 : 1;
}

function asText({ ok, rtk, guardPacks, checkpoints, agents, findings, loggedErrors }: DoctorReport): string {
  const log = loggedErrors.slice(0, ERRORS_SHOWN).map(({ time, activity, subject, kind, count }) => {
    const details = `${subject ? ` (${subject})` : ""}${count > 1 ? `, ${count} times` : ""}`;
    return visible(`  ${localTime(new Date(time))}  ${kind} while ${activity}${details}`);
  });
  const sections = [
    [
      heading(`rtk ${rtk.version}`),
      row("binary", rtk.path),
      row("store", rtk.store),
      row("guard packs", describePacks(guardPacks)),
      ...findings.map(describe),
    ],
    projectLines(checkpoints),
    ...agents.map(agentLines),
    ...(log.length > 0 ? [[heading("Logged errors"), ...log]] : []),
    [verdictOf(ok, agents)],
  ];
  return sections.map((lines) => lines.join("\n")).join("\n\n");
}

function verdictOf(ok: boolean, agents: readonly AgentReport[]): string {
  if (!ok) return "Something is wrong: see each error's fix above.";
  const neverCalled = agents.filter(({ hooks, lastFired }) => hooks.length > 0 && !lastFired).map(({ title }) => title);
  if (neverCalled.length === 0) return "No errors found.";
  return `The set-up looks right, but rtk has had no call yet from ${new Intl.ListFormat("en").format(neverCalled)}.`;
}

function projectLines({ project, off, last, unprotected }: DoctorReport["checkpoints"]): string[] {
  const taken = last ? `on, the last at ${localTime(new Date(last))}` : "on, but none has been taken yet";
  return [
    heading("This project"),
    row("folder", project),
    row("checkpoints", off ? `off: ${off}` : taken),
    ...unprotected.flatMap(({ paths, reason, fix }) => [
      row("unprotected", `${someOf(paths.map(toBytes), toBytes(project))}, because ${reason}`),
      ...(fix ? [row("  fix", fix)] : []),
    ]),
  ];
}

function agentLines({ title, program, version, hooks, route, lastFired, ...agent }: AgentReport): string[] {
  const fired = lastFired && `${localTime(new Date(lastFired.time))}, on the route ${lastFired.route}`;
  const answer = (answers: boolean | null): string => (answers === null ? "not tried" : answers ? "yes" : "no");
  return [
    heading(title),
    row("version", version ?? (program ? "unknown" : "unknown: not on the PATH")),
    row("registered", agent.registeredIn.join(", ") || "no"),
    ...hooks.flatMap(({ binary, answers }) => [row("binary", binary ?? "missing"), row("answers", answer(answers))]),
    ...(route ? [row("route", route)] : []),
    ...(hooks.length > 0 ? [row("last called", fired ?? "never")] : []),
    ...agent.findings.map(describe),
  ];
}

const heading = (text: string): string => styled("bold", text);

const row = (label: string, value: string): string => `  ${label.padEnd(12)}${visible(value)}`;

const describe = ({ level, problem, fix }: Finding): string =>
  `${styled(level === "error" ? "red" : "yellow", row(level, problem))}\n${row("  fix", fix)}`;
