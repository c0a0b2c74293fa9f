import { localTime } from "../reports/gain/totals.ts";
import { ifWhole, type StoredStep } from "../store/steps.ts";
import { type Bytes, toText } from "../system/byte-paths.ts";
import { leftOutNow } from "../undo/coverage.ts";
import { historyOf } from "../undo/history.ts";
import { REASONS } from "../undo/left-out.ts";
import { isUnconfirmed } from "../undo/restore/select.ts";
import { someOf, summarise, verbOf } from "../undo/summary.ts";
import { shortCommand } from "./undo-report.ts";

interface View {
  cwd: Bytes;
  /** Undefined for all projects. */
  project: Bytes | undefined;
  format: "text" | "json" | undefined;
}

const MARKS = { late: "may hold later edits", overlapped: "ran beside another call", unconfirmed: "" };
const UNCONFIRMED_SHOWN = 3;

/** `rtk undo --list`. */
export function printSteps(history: readonly StoredStep[], { cwd, project, format }: View): void {
  const steps = history.filter((step) => !isUnconfirmed(step));
  if (format === "json") {
    const rows = steps.map((step) => asJson(step, cwd));
    console.log(JSON.stringify(rows, null, 2));
    return;
  }
  const lines = steps.length > 0 ? withHeadings(steps, cwd) : [nothingFound(history, cwd)];
  const unconfirmed = history.filter(isUnconfirmed).slice(0, UNCONFIRMED_SHOWN);
  if (unconfirmed.length > 0) {
    const ids = unconfirmed.map(({ id }) => id).join(", ");
    lines.push(`# Kept in case a call ran that seems refused or interrupted: ${ids}. See \`rtk undo ID --dry-run\`.`);
  }
  for (const [reason, paths] of project ? leftOutNow(project) : []) {
    lines.push(`# Not checkpointed, because ${REASONS[reason]}: ${someOf(paths, cwd)}`);
  }
  console.log(lines.join("\n"));
}

function nothingFound(own: readonly StoredStep[], cwd: Bytes): string {
  const hasOthers = historyOf(undefined, cwd).length > own.length;
  return hasOthers ? "Found no step of this project. `rtk undo --list --all` shows others." : "Found no steps.";
}

/** Steps that one prompt of the user's led to stand under one heading. */
function withHeadings(steps: readonly StoredStep[], cwd: Bytes): string[] {
  const prompts = steps.map((step) => ifWhole(step)[0]?.prompt);
  return steps.flatMap((step, at) => {
    const prompt = prompts[at];
    if (prompt === prompts[at - 1]) return row(step, cwd);
    const end = prompts.findIndex((other, later) => later > at && other !== prompt);
    const first = steps[(end < 0 ? steps.length : end) - 1];
    const heading = prompt ? [`# One prompt. To return to before it: rtk undo --to ${first?.id}`] : [];
    return [...(at > 0 ? [""] : []), ...heading, row(step, cwd)];
  });
}

function row(stored: StoredStep, cwd: Bytes): string {
  const [step] = ifWhole(stored);
  const start = `${stored.id}  ${localTime(new Date(stored.time))}`;
  if (!step) return `${start}  (damaged)`;
  const mark = step.unfinished ? "unfinished" : step.doubt && MARKS[step.doubt];
  return `${start}  ${shortCommand(step.command)}  ->  ${summarise(step, cwd)}${mark ? ` [${mark}]` : ""}`;
}

function asJson(stored: StoredStep, cwd: Bytes): object {
  const [step] = ifWhole(stored);
  const head = { id: stored.id, time: new Date(stored.time).toISOString() };
  if (!step) return { ...head, damaged: true };
  const { kind, command, agent = null, prompt = null, doubt = null } = step;
  const changes = step.changes.map((change) => {
    return { path: toText(change.path), change: verbOf(change), notSaved: change.before.leftOut };
  });
  return {
    ...head,
    command,
    summary: summarise(step, cwd),
    kind,
    cwd: toText(step.cwd),
    agent,
    prompt,
    doubt,
    changes,
  };
}
