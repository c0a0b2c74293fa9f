import { callsOf, listCalls, readCall } from "../store/calls.ts";
import { readHead } from "../store/head.ts";
import { allHistories, followMove, type History, isCurrent } from "../store/histories.ts";
import type { Step } from "../store/history-format.ts";
import { keyOf } from "../store/location.ts";
import { migrate } from "../store/migrate/migrate.ts";
import { ifWhole, type LoggedStep, StepFiles } from "../store/steps.ts";
import { statsOf } from "../system/byte-paths.ts";
import { type DiskPath, parentsOf } from "../system/disk-path.ts";
import { UserError } from "../system/errors.ts";
import { isWithin } from "../system/folders.ts";
import { record } from "./calls/recorder.ts";
import { awaitsCheckpoint, passCall, reviseOpenCall } from "./calls/unreported.ts";
import { netChanges, runsUndo } from "./changes.ts";
import { Contents } from "./contents.ts";
import { roleOf } from "./entry.ts";
import { isPartOf } from "./projects.ts";
import type { UndoSettings } from "./scope.ts";
import { ENGINE } from "./upkeep/upgrade.ts";

export const SEE_LIST = "`rtk undo --list` shows the steps that are kept.";

/** The steps of one project, or of all, as they were when this was made. */
export class Log {
  /** Newest first, the user's own among them. */
  readonly steps: LoggedStep[];
  readonly histories: History[];
  readonly contents: Contents;
  private undosById: Map<string, LoggedStep[]> | undefined;

  constructor(readonly root: DiskPath | undefined) {
    const all = allHistories();
    const hasOwn = all.some((history) => history.root === root);
    const steps = all.flatMap((history) => {
      const logged = new StepFiles(history).all();
      if (!root || history.root === root) return logged;
      // What one project's checkpoints took for the user's may be the calls of another.
      const calls = hasOwn ? logged.filter(({ kind }) => kind !== "user") : logged;
      if (belongsTo(history.root, root)) return calls;
      const isAround = isWithin(root, history.root);
      return calls.filter((step) => (isAround || step.reachesOutside) && touches(ifWhole(step), history.root, root));
    });
    this.steps = steps.sort((a, b) => b.position - a.position);
    const used = new Set(steps.map(({ history }) => history));
    this.histories = all.filter((history) => used.has(history) || history.root === root);
    this.contents = new Contents(this.histories);
  }

  /** Throws if there is none. */
  withId(id: string): LoggedStep {
    const step = this.steps.find((logged) => logged.id === id);
    if (!step) throw new UserError(`no step has the id ${id}. ${SEE_LIST}`);
    return step;
  }

  /** Whether a step, or what it did to one path, has been taken back by an undo that still stands. */
  isUndone(logged: LoggedStep, path?: DiskPath): boolean {
    const undos = this.undosOf(logged).flatMap((undo) => {
      const { only, isHunk, isUnfinished } = undo.read().takesBack ?? {};
      return isHunk || isUnfinished ? [] : { undo, only };
    });
    if (undos.length === 0) return false;
    const covers = (file: DiskPath): boolean =>
      undos.some(({ undo, only }) => (!only || only.some((top) => isWithin(file, top))) && !this.isUndone(undo, file));
    if (path) return covers(path);
    if (undos.some(({ undo, only }) => !only && !this.isUndone(undo))) return true;
    const { files = [], git = [] } = ifWhole(logged) ?? {};
    const changed = netChanges(files).filter(
      ({ before, after }) => before.kind !== "folder" && after.kind !== "folder",
    );
    return git.length === 0 && changed.length > 0 && changed.every((change) => covers(change.path));
  }

  /** How much of a step is back. One that `isUndone` may have left a file, as the user chose. */
  howUndone(logged: LoggedStep): "wholly" | "partly" | undefined {
    const undos = this.undosOf(logged).filter((undo) => !this.isUndone(undo));
    if (!this.isUndone(logged)) return undos.length > 0 ? "partly" : undefined;
    return undos[0]?.read().takesBack?.isPartial ? "partly" : "wholly";
  }

  /** The undos and redos that name a step, newest first. */
  undosOf({ id, position }: LoggedStep): LoggedStep[] {
    if (!this.undosById) {
      this.undosById = new Map();
      for (const undo of this.steps.filter(({ kind }) => kind === "undo" || kind === "redo")) {
        for (const target of ifWhole(undo)?.takesBack?.ids ?? []) this.undosById.getOrInsert(target, []).push(undo);
      }
    }
    return this.undosById.get(id)?.filter((undo) => undo.id !== id && undo.position >= position) ?? [];
  }
}

/** Changes whenever a step is added, rewritten or removed in any project. */
export const logStamp = (): string =>
  keyOf(...allHistories().map(({ root, folder }) => `${root}${statsOf(`${folder}/steps`)?.mtimeMs}`));

/** A project that is gone belongs where it was. */
export function belongsTo(inner: DiskPath, project: DiskPath): boolean {
  if (!isWithin(inner, project)) return false;
  return isPartOf([inner, ...parentsOf(inner)].find((path) => path === project || statsOf(path)) ?? inner, project);
}

/** Whether a step of the project at `home` changed something in the one at `root`, or was started from there. */
const touches = (step: Step | undefined, home: DiskPath, root: DiskPath): boolean =>
  !!step &&
  ((isPartOf(step.cwd, root) && !isWithin(root, home)) ||
    step.files.some((change) => roleOf(change) !== "git" && isPartOf(change.path, root)) ||
    step.git.some(({ workTree }) => isPartOf(workTree, root)));

/** Makes the stores ready to be read from a folder: in today's format, and knowing where its project is now. Gives a warning. */
export function openStores(cwd: DiskPath, root: DiskPath | undefined): string | undefined {
  const problem = migrate(cwd, ENGINE);
  if (root) followMove(root);
  return problem;
}

/**
 * Brings a project's log up to the present, with what has changed during open calls and since the last one.
 * Only an undo `endsCalls`. Throws if the changes of an open call cannot be recorded.
 */
export function catchUp(
  root: DiskPath | undefined,
  settings: UndoSettings,
  { endsCalls }: { endsCalls: boolean },
): void {
  const busy = new Set(listCalls().flatMap(({ stage, folder }) => (stage === "ended" ? [] : folder)));
  for (const history of allHistories()) {
    const isAround = root !== undefined && isWithin(root, history.root);
    const isNear = !root || isAround || belongsTo(history.root, root);
    const isFollowed = isAround && isCurrent(history) && settings.checkpoints && isPartOf(root, history.root);
    if (!(isNear && busy.has(history.folder)) && !(isFollowed && readHead(history)?.checkpoint)) continue;
    const calls = callsOf(history).flatMap((call) => (/open|overdue/.test(call.stage) && readCall(call)) || []);
    try {
      record(history, calls[0]?.settings ?? settings, (recorder) => {
        const pending = recorder.calls().filter(({ stage }) => stage !== "ended");
        const awaits = pending.some((call) => awaitsCheckpoint(call) && call.record.checkpoint !== "none");
        if ((awaits || isFollowed) && !recorder.checkpoint() && awaits) throw new UserError("its checkpoint failed");
        if (!awaits && !isFollowed) recorder.nextPosition();
        for (const call of pending) {
          if (call.stage === "open" && endsCalls) passCall(recorder, call, { callerWentOn: false });
          else if (awaitsCheckpoint(call) || !recorder.stepOf(call)) {
            reviseOpenCall(recorder, call, { callerWentOn: call.stage === "passed" });
          }
        }
      });
    } catch (error) {
      // An agent's sandbox makes the store read-only, and the one open call is then the undo itself.
      if (calls.some(({ origin }) => !runsUndo(origin.command))) throw error;
    }
  }
}
