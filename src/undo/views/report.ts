import type { Doubt, FileChange } from "../../store/history-format.ts";
import type { LoggedStep } from "../../store/steps.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import { exists } from "../entry.ts";
import { databaseOf } from "../journals.ts";
import type { UndoOutcome } from "../restore/carry-out.ts";
import { changesAnything, gitToWrite, leavesStepsStanding, type UndoPlan } from "../restore/plan.ts";
import type { Remark } from "../restore/plan-files.ts";
import { count, refName, shortened, shownPath, someOf } from "../words.ts";
import { filesIn } from "./summary.ts";

export const DOUBTS: Record<Doubt, string> = {
  late: "The agent did not report the end of the call, so later edits and newer commits may be part of it.",
  unconfirmed: "The call may never have run, so the changes may be yours.",
};
const OVERLAPS_SHOWN = 20;

const commandOf = (logged: LoggedStep | undefined): string =>
  logged?.kind === "user" ? `your own edits (${logged.id})` : `\`${shortened(logged?.read().command ?? "")}\``;

const isRedo = ({ steps }: UndoPlan): boolean => steps.every(({ kind }) => kind === "undo");

function subjectOf(plan: UndoPlan): string {
  const oldest = commandOf(plan.steps.at(-1));
  return plan.steps.length === 1 || isRedo(plan)
    ? oldest
    : `${count(plan.steps.length, "step")}, back to before ${oldest}`;
}

/** The plan's actions as changes from now to what is wanted. */
export const plannedChanges = ({ actions }: UndoPlan): FileChange[] =>
  actions.map(({ path, now, wanted, role }) => ({
    path,
    position: 0,
    before: { ...now, role },
    after: { ...wanted, role },
  }));

/** Why nothing was changed, and the ways on. */
export function overlapsText(plan: UndoPlan, cwd: DiskPath): string {
  const all = [
    ...plan.overlaps.map(({ path, text }) => `${shownPath(path, cwd)} ${text}`),
    ...plan.git.flatMap(({ overlaps }) => overlaps),
  ];
  return [
    `nothing was changed, because newer work is in the way of undoing ${subjectOf(plan)}:`,
    ...all.slice(0, OVERLAPS_SHOWN).map((text) => `  ${text}`),
    ...(all.length > OVERLAPS_SHOWN ? [`  and ${all.length - OVERLAPS_SHOWN} more`] : []),
    "Run it again with one of these:",
    "  --leave    leave those as they are, and undo the rest",
    "  --markers  write conflict markers into those files",
    "  --force    put them back as they were before, saving the newer work first",
  ].join("\n");
}

/** Says what an undo did, or with no outcome what it would do. `isWhole` only if all of it is back. */
export function reportOn(
  plan: UndoPlan,
  outcome: UndoOutcome | undefined,
  cwd: DiskPath,
): { text: string; remarks: string[]; isWhole: boolean } {
  const { overlaps, lost, inUse, kept, toRegenerate, leftToOthers = [], passedOver = [] } = plan;
  const failures = outcome?.failures ?? [];
  const chosen = (choice: string): Remark[] => overlaps.filter((overlap) => overlap.choice === choice);
  const gitOverlaps = plan.git.flatMap((repository) => repository.overlaps);
  const leftInGit = plan.gitChoice === "leave" ? gitOverlaps : [];
  const remarks = (label: string, all: readonly Remark[]): string[] =>
    all.map(({ path, text }) => `${label}: ${shownPath(path, cwd)} (${text})`);
  const named = (label: string, paths: readonly DiskPath[]): string[] =>
    paths.length > 0 ? [`${label}: ${someOf(paths, cwd)}`] : [];
  const notBack = [
    ...remarks("Not restored", [...lost, ...inUse, ...failures]),
    ...remarks("Left in place", grouped([...kept, ...chosen("leave")])),
    ...leftInGit.map((text) => `Left as it is in git: ${text}`),
    ...chosen("markers").map(
      ({ path }) => `Conflict markers ${outcome ? "are in" : "go into"} ${shownPath(path, cwd)}`,
    ),
    ...named("Written to after the backup, so restored as last seen", plan.altered),
  ];
  const steps = plan.steps.map((step) => step.read());
  const isUnseen = steps.some(
    ({ kind, files }) => kind === "save" && files.some(({ after }) => after.kind === "unknown"),
  );
  const overwritten = plan.actions.flatMap(({ path, now, wanted }) =>
    now.kind === "file" && exists(wanted) ? path : [],
  );
  const isAllLost = !changesAnything(plan) && notBack.length + toRegenerate.length > 0;
  const lines = [
    ...notBack,
    ...named("Not saved, so regenerate", toRegenerate),
    ...named("Overwritten, and maybe newer than the backup", outcome && isUnseen ? overwritten : []),
    ...new Set(steps.flatMap(({ doubt }) => (doubt && changesAnything(plan) ? DOUBTS[doubt] : []))),
    ...(plan.gitChoice === "force" && !plan.isRetry ? gitOverlaps.map((text) => `Forced: ${text}`) : []),
    ...(outcome && chosen("force").length > 0 ? ["The newer work that was in the way has been saved."] : []),
    ...(leftToOthers.length > 0
      ? [
          `Left ${count(leftToOthers.length, "step")} of other sessions (${idsOf(leftToOthers)}). --all-sessions takes those back too.`,
        ]
      : []),
    ...passedOver
      .slice(0, 1)
      .map(
        (step) => `Passed over ${commandOf(step)}, which seems to have been refused. If it ran: rtk undo ${step.id}`,
      ),
  ];
  const first = headline(plan, outcome, { isAllLost, isPartial: notBack.length > 0 }, cwd);
  return {
    text: [first, ...lines, ...wayOn(plan, outcome)].join("\n"),
    remarks: lines,
    isWhole: notBack.length === 0 && !isAllLost,
  };
}

const idsOf = (steps: readonly LoggedStep[]): string =>
  [...steps.slice(0, 3).map(({ id }) => id), ...(steps.length > 3 ? ["..."] : [])].join(", ");

function wayOn(plan: UndoPlan, outcome: UndoOutcome | undefined): string[] {
  if (outcome?.failures.length) return ["Nothing is lost. Mend that, then run the same command again to finish."];
  if (plan.inUse.length > 0) return ["Stop that process, then run the same command again to finish."];
  if (leavesStepsStanding(plan)) {
    const redo = outcome ? "`rtk redo` takes this back. " : "";
    return [`${redo}A bare undo stops at this step, until \`rtk undo --leave\` lets it go further back.`];
  }
  if (!outcome) return [];
  if (isRedo(plan)) return ["`rtk undo` takes it back again."];
  return [
    changesAnything(plan)
      ? "`rtk redo` takes this back; `rtk undo` goes further back."
      : "`rtk undo` goes further back.",
  ];
}

function headline(
  plan: UndoPlan,
  outcome: UndoOutcome | undefined,
  { isAllLost, isPartial }: Record<string, boolean>,
  cwd: DiskPath,
): string {
  const subject = subjectOf(plan);
  if (isAllLost) return `Cannot undo ${subject}.`;
  if (!changesAnything(plan)) return `Nothing to change: what ${commandOf(plan.steps.at(-1))} did is gone already.`;
  const failed = new Set(outcome?.failures.map(({ path }) => path));
  const moved = new Set(plan.actions.map(({ movedFrom }) => movedFrom));
  const done = plannedChanges(plan).filter(({ path }) => !failed.has(path));
  const restoredPaths = new Set<DiskPath | undefined>(done.map(({ path }) => path));
  const own = done.filter(({ path, before }) => before.role !== "git" && !restoredPaths.has(databaseOf(path)));
  const [back, gone] = [
    own.flatMap((change) => (exists(change.after) ? { ...change, before: change.after } : [])),
    own.filter(({ path, after }) => !exists(after) && !moved.has(path)),
  ];
  const git = gitToWrite(plan).filter(({ gitDir }) => !failed.has(gitDir));
  const refs = (comeBack: boolean): string[] => {
    const all = git.flatMap((repository) => repository.refs).filter(({ after }) => comeBack === !!after);
    return all.length > 3 ? [count(all.length, "ref")] : all.map(({ name }) => refName(name));
  };
  const stashes = git.flatMap((repository) => repository.stashes?.concerned ?? []);
  const repositories = (comeBack: boolean): string[] =>
    [...new Set(plan.actions.flatMap(({ role, together }) => (role === "git" && together) || []))]
      .filter((top) => comeBack !== done.some(({ path, after }) => path === top && !exists(after)))
      .map((top) => `the repository in ${shownPath(top, cwd)}`);
  const restored = [
    filesIn(back, cwd),
    ...refs(true),
    git.some(({ index }) => index.length > 0) && "what was staged",
    stashes.length > 0 && count(stashes.length, "stash", "stashes"),
    ...repositories(true),
    plan.actions.some(({ role, together }) => role === "git" && !together) && "git's own files",
  ];
  const [undid, restore, remove] = outcome
    ? [isRedo(plan) ? "Took back" : "Undid", "restored", "removed"]
    : ["Would undo", "restore", "remove"];
  const parts = [
    [restore, restored.filter(Boolean).join(", ")],
    [remove, [filesIn(gone, cwd), ...refs(false), ...repositories(false)].filter(Boolean).join(", ")],
  ].flatMap(([verb, what]) => (what ? `${verb} ${what}` : []));
  return `${undid} ${subject}${isPartial ? " in part" : ""}: ${parts.join("; ") || "nothing is back yet"}.`;
}

/** One remark for each reason. */
function grouped(all: readonly Remark[]): Remark[] {
  return [...Map.groupBy(all, ({ text }) => text).values()].flatMap(([first, ...rest]) =>
    first ? { ...first, text: rest.length > 0 ? `and ${rest.length} more: ${first.text}` : first.text } : [],
  );
}
