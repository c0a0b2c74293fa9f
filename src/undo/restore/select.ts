import type { FileChange, Step } from "../../store/history-format.ts";
import { ifWhole, type LoggedStep } from "../../store/steps.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import { UserError } from "../../system/errors.ts";
import { isWithin } from "../../system/folders.ts";
import { isCall, isDestructive, isOnlyAnUndo, netChanges } from "../changes.ts";
import { Log, SEE_LIST } from "../log.ts";

/** What a command line asks to have taken back. */
export interface Wish {
  ids?: readonly string[] | undefined;
  to?: string | undefined;
  prompt?: boolean | undefined;
  file?: DiskPath | undefined;
  /** The session that asks, if an agent does. */
  session?: string | undefined;
  allSessions?: boolean | undefined;
}

export interface Selection {
  /** Newest first. */
  steps: LoggedStep[];
  /** The files or folders to which it is limited. */
  only?: DiskPath[] | undefined;
  /** To take back a part of one file: the change from the file without that part to the file with it. */
  hunk?: FileChange | undefined;
  /** The steps of other sessions that lie among them, and stay. */
  leftToOthers?: LoggedStep[];
  /** Newer steps that were passed over, because their calls seem to have been refused. */
  passedOver?: LoggedStep[];
}

export const isUnconfirmed = (logged: LoggedStep): boolean => ifWhole(logged)?.doubt === "unconfirmed";

/** The steps that `rtk undo` means. A damaged step throws, so that no older one is taken back in its place. */
export function selectUndo(wish: Wish, log: Log): Selection {
  const selection = selectSteps(wish, log);
  return { ...selection, steps: withHunkUndos(selection.steps, log, wish.file) };
}

/** A hunk that is back already would count as newer work in the way of its own steps, so its undo is taken back with them. */
export function withHunkUndos(steps: readonly LoggedStep[], log: Log, path: DiskPath | undefined): LoggedStep[] {
  const ids = new Set(steps.map(({ id }) => id));
  const isOfThese = (undo: LoggedStep): boolean => {
    const { isHunk, ids: targets = [], only = [] } = undo.read().takesBack ?? {};
    return !!isHunk && !log.isUndone(undo) && targets.every((id) => ids.has(id)) && (!path || only.includes(path));
  };
  const undos = steps.flatMap((logged) => log.undosOf(logged)).filter(isOfThese);
  return [...new Set([...steps, ...undos])].sort((a, b) => b.position - a.position);
}

function selectSteps(wish: Wish, log: Log): Selection {
  const { ids = [], to, file, allSessions } = wish;
  const only = file && [file];
  const session = allSessions ? undefined : wish.session;
  if (ids.length > 0) return { steps: withIds(ids, log, session), only };
  // An undo that ran in a sandbox is in the log as a call too.
  const stands = (logged: LoggedStep): boolean =>
    isCall(logged) &&
    !log.isUndone(logged, file) &&
    !isOnlyAnUndo(logged.read().command) &&
    (!file || changes(logged.read(), file));
  const isCandidate = (logged: LoggedStep): boolean => stands(logged) && isOf(session, logged.read());
  const since = (first: LoggedStep, belongs: (step: Step) => boolean): Selection => {
    const later = log.steps
      .slice(0, log.steps.indexOf(first))
      .filter((logged) => stands(logged) && !isUnconfirmed(logged));
    const isTaken = (logged: LoggedStep): boolean => !!allSessions || belongs(logged.read());
    const isOthers = (logged: LoggedStep): boolean =>
      !isTaken(logged) && logged.read().session !== first.read().session;
    return { steps: [...later.filter(isTaken), first], only, leftToOthers: later.filter(isOthers) };
  };

  if (to !== undefined) {
    const [first] = withIds([to], log, session);
    if (!first || !log.steps.includes(first))
      throw new UserError(`step ${to} is of another project. Run rtk undo there.`);
    return since(first, (step) => isOf(isCall(first) ? first.read().session : session, step));
  }
  const isMeant = (logged: LoggedStep): boolean =>
    isCandidate(logged) && (!!file || !!wish.prompt || isDestructive(logged.read()));
  const last = log.steps.find((logged) => isMeant(logged) && !isUnconfirmed(logged));
  const passedOver = log.steps.slice(0, last ? log.steps.indexOf(last) : undefined).filter(isMeant);
  if (!last) throw new UserError(nothingToUndo(wish, log, passedOver));
  if (!wish.prompt) return { steps: [last], only, passedOver };

  const { prompt, session: own } = last.read();
  if (!prompt)
    throw new UserError(`the agent did not say which prompt step ${last.id} belongs to. Use --to with an id.`);
  const isOfPrompt = (step: Step | undefined): boolean => step?.prompt === prompt && step.session === own;
  const first = log.steps.findLast(
    (logged) => isCall(logged) && isOfPrompt(ifWhole(logged)) && stands(logged) && !isUnconfirmed(logged),
  );
  return { ...since(first ?? last, isOfPrompt), passedOver };
}

/** The last undo that still stands, with its earlier tries. */
export function selectRedo({ file, session, allSessions }: Wish, log: Log): Selection {
  const stands = (logged: LoggedStep): boolean =>
    logged.kind === "undo" && !log.isUndone(logged, file) && (!file || changes(logged.read(), file));
  const last = log.steps.find((logged) => stands(logged) && (allSessions || isOf(session, logged.read())));
  if (!last) throw new UserError(`nothing to redo: no undo ${file ? "changed that path" : "is left to take back"}.`);
  const targets = last.read().takesBack?.ids.join();
  const isEarlierTry = (logged: LoggedStep): boolean => {
    const { ids, isUnfinished } = (logged.kind === "undo" && ifWhole(logged)?.takesBack) || {};
    return logged !== last && !!isUnfinished && ids?.join() === targets && stands(logged);
  };
  return { steps: [last, ...log.steps.filter(isEarlierTry)], only: file && [file] };
}

/** A step that is of no session, such as one of `rtk save`, is everyone's. */
const isOf = (session: string | undefined, step: Step): boolean =>
  !session || !step.session || step.session === session;

const changes = ({ files }: Step, file: DiskPath): boolean =>
  netChanges(files.filter(({ path }) => isWithin(path, file))).length > 0;

/** An id may be of any project. */
export function withIds(ids: readonly string[], log: Log, session?: string): LoggedStep[] {
  const everywhere = ids.every((id) => log.steps.some((step) => step.id === id)) ? log : new Log(undefined);
  const steps = [...new Set(ids)].map((id) => everywhere.withId(id));
  const foreign = session && steps.find((logged) => !isOf(session, logged.read()));
  if (foreign)
    throw new UserError(
      `step ${foreign.id} is another session's work. If the user wants it undone, add --all-sessions.`,
    );
  return steps.sort((a, b) => b.position - a.position);
}

function nothingToUndo(
  { file, prompt, session, allSessions }: Wish,
  log: Log,
  passedOver: readonly LoggedStep[],
): string {
  const [refused] = passedOver;
  if (refused)
    return `nothing to undo, but for a call that seems to have been refused. If it ran, see \`rtk undo ${refused.id} --dry-run\`.`;
  if (log.steps.some(isCall)) {
    const whose = session && !allSessions ? "of this session" : "of this project";
    const what = file ? "changed that path" : prompt ? "changed anything" : "deleted or overwrote anything";
    const hasOthers =
      !allSessions && log.steps.some((step) => isCall(step) && ifWhole(step) && !isOf(session, step.read()));
    const others = hasOthers ? " If the user means another session's work, add --all-sessions." : "";
    return `nothing to undo: no step ${whose} ${what}, or all that did are undone. ${SEE_LIST}${others}`;
  }
  const hasOtherProjects = new Log(undefined).steps.some(isCall);
  return `nothing to undo: ${hasOtherProjects ? "no step of this project. `rtk undo --list --all` shows others" : "no steps"}.`;
}
