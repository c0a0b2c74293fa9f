import { localTime } from "../reports/gain/totals.ts";
import type { Step } from "../store/history-format.ts";
import { ifWhole, type LoggedStep } from "../store/steps.ts";
import { toText } from "../system/byte-paths.ts";
import type { DiskPath } from "../system/disk-path.ts";
import { isCall, netChanges } from "../undo/changes.ts";
import { unsavedNow } from "../undo/coverage.ts";
import { exists } from "../undo/entry.ts";
import { Log } from "../undo/log.ts";
import { isUnconfirmed, withIds } from "../undo/restore/select.ts";
import { fileHistory } from "../undo/views/file-history.ts";
import { searchSteps, textFinder } from "../undo/views/search.ts";
import { isShared, ownChanges, summarise, verbOf } from "../undo/views/summary.ts";
import { count, REASONS, shortened, shownPath, someOf } from "../undo/words.ts";

export interface ListOptions {
  cwd: DiskPath;
  ids: readonly string[];
  file?: DiskPath | undefined;
  grep?: string | undefined;
  /** Rows, none of them folded. Without it, what fits a screen. */
  limit?: number | undefined;
  format?: "text" | "json" | undefined;
}

/** A step, with what to say of it if that is not all that it did. */
interface Row {
  logged: LoggedStep;
  summary?: string;
}

const SCREEN_LINES = 24;
const FOOT_LINES = 4;
const SHORTEST_FOLD = 3;
const IDS_SHOWN = 3;
const LONGEST_PROMPT = 60;

/** `rtk undo --list`. */
export function printSteps(log: Log, options: ListOptions): void {
  const { cwd, ids, file, grep, limit, format } = options;
  const all = rowsOf(log, options);
  const rows = all.filter(({ logged }) => ids.length > 0 || !isUnconfirmed(logged));
  if (format === "json") {
    const objects = rows.slice(0, limit).map((row) => asJson(row, log, cwd));
    console.log(JSON.stringify(objects, null, 2));
    return;
  }

  const isPlain = ids.length === 0 && !file && grep === undefined;
  const room = limit === undefined ? Math.max(SCREEN_LINES, process.stdout.rows || 0) - FOOT_LINES : Infinity;
  const { lines, shown } = layOut(rows.slice(0, limit), log, cwd, { room, folds: isPlain && limit === undefined });
  if (rows.length === 0) lines.push(isPlain ? nothingFound(log) : "Found no such step.");
  const idsOf = (some: readonly Row[]): string =>
    some
      .slice(0, IDS_SHOWN)
      .map(({ logged }) => logged.id)
      .join(", ");
  if (shown < rows.length) {
    const lost = rows.slice(shown).filter(({ logged }) => ifWhole(logged)?.lost?.length && !log.isUndone(logged));
    const note =
      lost.length > 0
        ? `, of which ${lost.length} lost work (${idsOf(lost)}${lost.length > IDS_SHOWN ? ", ..." : ""})`
        : "";
    lines.push(`# ${count(rows.length - shown, "older step")}${note}. Add --limit N or --limit all to see more.`);
  }
  const refused = all.filter((row) => isUnconfirmed(row.logged) && ids.length === 0);
  if (refused.length > 0)
    lines.push(
      `# Kept in case a call ran that seems refused or interrupted: ${idsOf(refused)}. See \`rtk undo ID --dry-run\`.`,
    );
  for (const [reason, entries] of log.root && isPlain ? unsavedNow(log.root) : []) {
    if (reason !== "repository")
      lines.push(
        `# Not checkpointed, because ${REASONS[reason]}: ${someOf(
          entries.map(([path]) => path),
          cwd,
        )}`,
      );
  }
  console.log(lines.join("\n"));
}

function rowsOf(log: Log, { cwd, ids, file, grep }: ListOptions): Row[] {
  const said = (findings: readonly { path: DiskPath; gained: number }[]): string =>
    [...Map.groupBy(findings, ({ gained }) => (gained > 0 ? "added it to" : "removed it from"))]
      .map(
        ([words, some]) =>
          `${words} ${someOf(
            some.map(({ path }) => path),
            cwd,
          )}`,
      )
      .join("; ");
  if (ids.length > 0) return withIds(ids, log).map((logged) => ({ logged }));
  if (!file) {
    if (grep === undefined) return log.steps.flatMap((logged) => (logged.kind === "user" ? [] : { logged }));
    return searchSteps(grep, log).map(({ step, findings }) => ({ logged: step, summary: said(findings) }));
  }
  const find = grep === undefined ? undefined : textFinder(grep, log, [file]);
  return fileHistory(file, log).flatMap(({ step: logged, changes, path, renamedFrom }): Row[] => {
    const findings = find?.(changes);
    if (findings) return findings.length > 0 ? [{ logged, summary: said(findings) }] : [];
    const renamed = renamedFrom && `renamed ${shownPath(renamedFrom, cwd)} to ${shownPath(path, cwd)}`;
    return [
      {
        logged,
        get summary() {
          return renamed || summarise({ files: changes, git: [] }, cwd);
        },
      },
    ];
  });
}

function nothingFound(log: Log): string {
  const hasOthers = new Log(undefined).steps.filter(isCall).length > log.steps.filter(isCall).length;
  return hasOthers ? "Found no step of this project. `rtk undo --list --all` shows others." : "Found no steps.";
}

/** Steps that one prompt led to stand under one heading. Gives the lines that fit, and how many rows they stand for. */
function layOut(
  rows: readonly Row[],
  log: Log,
  cwd: DiskPath,
  { room, folds }: { room: number; folds: boolean },
): { lines: string[]; shown: number } {
  const promptAt = (at: number): string | undefined => {
    const step = rows[at] && ifWhole(rows[at].logged);
    return step?.prompt && `${step.session} ${step.prompt}`;
  };
  const lines: string[] = [];
  let at = 0;
  for (let row = rows[at]; row; row = rows[at]) {
    const begins = at === 0 || promptAt(at) !== promptAt(at - 1);
    const above = !begins ? [] : promptAt(at) ? [heading(row.logged, log)] : at > 0 ? [""] : [];
    if (lines.length + above.length + 1 > room) break;
    let end = at;
    while (folds && promptAt(end) === promptAt(at) && isPlainEdit(rows[end]?.logged, log)) end++;
    const run = rows.slice(at, end - at >= SHORTEST_FOLD ? end : at + 1);
    lines.push(...above, run.length > 1 ? foldedLine(run, cwd) : line(row, log, cwd));
    at += run.length;
  }
  return { lines, shown: at };
}

function heading(logged: LoggedStep, log: Log): string {
  const { agent = "An agent", prompt, promptText, session } = logged.read();
  const first = log.steps.findLast(
    (other) =>
      isCall(other) && ifWhole(other)?.prompt === prompt && other.read().session === session && !isUnconfirmed(other),
  );
  const words = promptText ? `"${shortened(promptText, LONGEST_PROMPT)}"` : "one prompt";
  return `# ${agent}: ${words}  (back to before it: rtk undo --to ${(first ?? logged).id})`;
}

function isPlainEdit(logged: LoggedStep | undefined, log: Log): boolean {
  const step = logged?.kind === "write" ? ifWhole(logged) : undefined;
  return (
    !!logged &&
    !!step &&
    marksOf(logged, step, log).length === 0 &&
    step.files.every(({ before, after }) => exists(after) && !before.unsaved)
  );
}

function marksOf(logged: LoggedStep, step: Step, log: Log): string[] {
  const undone = log.howUndone(logged);
  const marks = {
    "lost work": !!step.lost?.length,
    undone: undone === "wholly",
    "partly undone": undone === "partly",
    unfinished: !!step.takesBack?.isUnfinished,
    "may hold later edits": step.doubt === "late",
    "ran beside another call": isShared(step),
  };
  return Object.entries(marks).flatMap(([mark, holds]) => (holds ? mark : []));
}

const start = ({ id }: LoggedStep, step: Step | undefined): string =>
  `${id}  ${step ? localTime(new Date(step.time)) : "-"}`;

const commandOf = ({ kind, command }: Step): string => (kind === "user" ? "(your own edits)" : command);

function line({ logged, summary }: Row, log: Log, cwd: DiskPath): string {
  const step = ifWhole(logged);
  if (!step) return `${start(logged, step)}  (damaged)`;
  const marks = marksOf(logged, step, log)
    .map((mark) => ` [${mark}]`)
    .join("");
  return `${start(logged, step)}  ${shortened(commandOf(step))}  ->  ${summary ?? (summarise(step, cwd) || "changed nothing")}${marks}`;
}

function foldedLine(run: readonly Row[], cwd: DiskPath): string {
  const steps = run.map(({ logged }) => logged);
  const [newest, oldest] = [steps[0] as LoggedStep, steps.at(-1) as LoggedStep];
  const summary =
    summarise({ files: steps.flatMap((step) => step.read().files), git: [] }, cwd) || "changed nothing in all";
  return `${start(newest, newest.read())}  ${run.length} edits, from ${oldest.id}  ->  ${summary}`;
}

function asJson({ logged, summary }: Row, log: Log, cwd: DiskPath): object {
  const step = ifWhole(logged);
  const head = { id: logged.id, time: new Date(step?.time ?? logged.position / 1000).toISOString() };
  if (!step) return { ...head, damaged: true };
  const { kind, agent = null, prompt = null, promptText = null, session = null, doubt, lost = [] } = step;
  const changed = ownChanges(step.files);
  return {
    ...head,
    command: commandOf(step),
    summary: summary ?? summarise(step, cwd),
    kind: kind === "redo" ? "undo" : kind,
    cwd: toText(step.cwd),
    agent,
    session,
    prompt,
    promptText,
    doubt: doubt ?? (isShared(step) ? "overlapped" : null),
    undone: log.isUndone(logged),
    lost: lost.map(toText),
    changes: (changed.length > 0 ? changed : netChanges(step.files)).map((change) => {
      return { path: toText(change.path), change: verbOf(change), notSaved: change.before.unsaved };
    }),
  };
}
