import type { Change, Step } from "../store/step-format.ts";
import type { Bytes } from "../system/byte-paths.ts";
import type { Remark } from "../undo/restore/plan-files.ts";
import { changesGit } from "../undo/restore/plan-git.ts";
import { changesAnything, hasConflicts, type Undone, type UndoPlan } from "../undo/restore/undo.ts";
import { count, filesIn, gitParts, oneLine, shownPath, someOf } from "../undo/summary.ts";

const LONGEST_COMMAND = 80;

const DOUBTS: Record<NonNullable<Step["doubt"]>, string> = {
  late: "The agent did not report the end of the call, so later edits and newer commits may be part of it.",
  overlapped: "Another call ran at the same time, and its changes may be part of it.",
  unconfirmed: "The call may never have run, so the changes may be yours.",
};

export function shortCommand(command: string): string {
  const line = oneLine(command);
  return line.length > LONGEST_COMMAND ? `${line.slice(0, LONGEST_COMMAND - 3)}...` : line;
}

const oldestCommand = ({ steps }: UndoPlan): string => `\`${shortCommand(steps.at(-1)?.read().command ?? "")}\``;

const subjectOf = (plan: UndoPlan): string =>
  plan.steps.length === 1
    ? oldestCommand(plan)
    : `${count(plan.steps.length, "step")}, back to before ${oldestCommand(plan)}`;

export function conflictsText(plan: UndoPlan, cwd: Bytes): string {
  return [
    `nothing was changed, because there is newer work in the way of undoing ${subjectOf(plan)}:`,
    ...plan.conflicts.map((path) => `  ${shownPath(path, cwd)} has changed since`),
    ...plan.git.flatMap(({ conflicts }) => conflicts.map((text) => `  ${text}`)),
    "Add --force to save that work and go on, or --dry-run to see the diff.",
  ].join("\n");
}

/** Says what an undo did, or with no outcome what it would do, and ends with 1 if something is not back. */
export function reportUndo(plan: UndoPlan, outcome: Undone | undefined, cwd: Bytes): void {
  const failures = outcome?.failures ?? [];
  const missing = [...plan.lost, ...failures];
  const isAllLost = !changesAnything(plan) && !outcome && plan.lost.length + plan.caches.length > 0;
  const steps = plan.steps.map((step) => step.read());
  const unseen = steps.some(({ changes }) => changes.some(({ after }) => !after));
  const overwritten = plan.actions.flatMap(({ path, now, wanted }) =>
    now.kind === "file" && wanted.kind !== "absent" ? path : [],
  );
  const lines = [
    headline(plan, outcome, isAllLost, cwd),
    ...remarks("Not restored", missing, cwd),
    ...remarks("Left in place", grouped(plan.kept), cwd),
    ...named("Not saved, so regenerate", plan.caches, cwd),
    ...named("Written to after the backup, so restored as last seen", plan.altered, cwd),
    ...named("Overwritten, and maybe newer than the backup", outcome && unseen ? overwritten : [], cwd),
    ...new Set(steps.flatMap(({ doubt }) => (doubt && changesAnything(plan) ? DOUBTS[doubt] : []))),
    ...(outcome && hasConflicts(plan) ? ["The newer work that was in the way has been saved."] : []),
  ];
  if (failures.length > 0) lines.push("Nothing is lost. Mend that, then run `rtk undo` again to finish.");
  else if (outcome) lines.push(`\`rtk undo ${outcome.id}\` takes this back; \`rtk undo --list\` shows earlier steps.`);
  else if (!changesAnything(plan)) lines.push("`rtk undo --list` shows earlier steps.");
  console.log(lines.join("\n"));
  if (missing.length > 0 || isAllLost) process.exitCode = 1;
}

function headline(plan: UndoPlan, outcome: Undone | undefined, isAllLost: boolean, cwd: Bytes): string {
  const subject = subjectOf(plan);
  if (isAllLost) return `Cannot undo ${subject}: what it destroyed is not in the store.`;
  if (!changesAnything(plan)) return `Nothing to change: all is as it was before ${oldestCommand(plan)}.`;
  const failed = new Set(outcome?.failures.map(({ path }) => path));
  const moved = new Set(plan.actions.map(({ movedTo }) => movedTo));
  const done = plan.actions.filter(({ path }) => !failed.has(path));
  const back = done.flatMap(({ path, wanted, role }) =>
    wanted.kind === "absent" ? [] : { path, before: wanted, role },
  );
  const gone = done.flatMap(({ path, wanted, now, role }) =>
    wanted.kind === "absent" && !moved.has(path) ? { path, before: now, role } : [],
  );
  const filesOf = (changes: readonly Change[]): string =>
    filesIn(
      changes.filter(({ role }) => role !== "operation"),
      cwd,
    );
  const git = plan.git.filter(changesGit).map(({ wanted }) => ({ before: wanted, loses: false }));
  const [restored, removed] = [[filesOf(back), gitParts(git, [...back, ...gone])], filesOf(gone)];
  const [undid, restore, remove] = outcome ? ["Undid", "restored", "removed"] : ["Would undo", "restore", "remove"];
  const parts = [
    [restore, restored.filter(Boolean).join(", ")],
    [remove, removed],
  ].flatMap(([verb, what]) => (what ? `${verb} ${what}` : []));
  const partly = plan.lost.length + failed.size > 0 ? " in part" : "";
  return `${undid} ${subject}${partly}: ${parts.join("; ") || "nothing is back yet"}.`;
}

const named = (label: string, paths: readonly Bytes[], cwd: Bytes): string[] =>
  paths.length > 0 ? [`${label}: ${someOf(paths, cwd)}`] : [];

const remarks = (label: string, all: readonly Remark[], cwd: Bytes): string[] =>
  all.map(({ path, text }) => `${label}: ${shownPath(path, cwd)} (${text})`);

/** One remark for each reason. */
function grouped(all: readonly Remark[]): Remark[] {
  return [...Map.groupBy(all, ({ text }) => text).values()].flatMap(([first, ...rest]) =>
    first ? { ...first, text: rest.length > 0 ? `and ${rest.length} more: ${first.text}` : first.text } : [],
  );
}
