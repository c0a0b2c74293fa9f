import type { Config } from "../../config/config.ts";
import { preciseTime } from "../../store/calls.ts";
import type { Change, FileState, GitChange, Step } from "../../store/step-format.ts";
import { type ProjectStore, type StoredStep, writeStep } from "../../store/steps.ts";
import type { Bytes } from "../../system/byte-paths.ts";
import { messageOf, UserError } from "../../system/errors.ts";
import { ABSENT, isSame, stateReader } from "../file-state.ts";
import { restoreGit } from "../git/restore.ts";
import { presentState } from "../git/state.ts";
import { inSafeStore, saveNamed } from "../named-save.ts";
import { combineSteps } from "./combine.ts";
import { type FileAction, type FilePlan, planFiles, type Remark } from "./plan-files.ts";
import { changesGit, type GitPlan, planGit } from "./plan-git.ts";
import { writeFiles } from "./write-files.ts";

/** What the user asked to have taken back. */
export interface Selection {
  /** Newest first. */
  steps: StoredStep[];
  file?: Bytes | undefined;
  /** An undo of the same steps that did not finish. */
  interrupted?: StoredStep | undefined;
}

export interface UndoPlan extends Selection, FilePlan {
  git: GitPlan[];
}

export interface Undone {
  /** The step that takes the undo back. */
  id: string;
  failures: Remark[];
}

/** Looks at the steps and at what is there now. Nothing of the user's is changed. */
export function planUndo(selection: Selection): UndoPlan {
  const { files, repositories } = combineSteps(selection.steps, selection.file);
  const interrupted = selection.interrupted?.read();
  const git = repositories.map((spans) => planGit(spans, interrupted));
  return { ...selection, ...planFiles(files, interrupted), git };
}

export const changesAnything = ({ actions, git }: UndoPlan): boolean => actions.length > 0 || git.some(changesGit);

/** Saves all that the plan would replace as a step of its own, and then carries it out. */
export function carryOut(
  plan: UndoPlan,
  project: Bytes,
  origin: Pick<Step, "command" | "cwd">,
  settings: Config["undo"],
): Undone {
  const { store, id, step } = saveFirst(plan, project, origin, settings);
  const failures = writeFiles(plan.actions, `.rtk-${plan.steps[0]?.id}.part`);
  for (const { wanted, packs } of plan.git) {
    try {
      restoreGit(wanted, packs);
    } catch (error) {
      failures.push({ path: wanted.repository.gitDir, text: messageOf(error) });
    }
  }
  if (failures.length === 0) writeStep(store, id, finished(step, plan.actions));
  return { id, failures };
}

function saveFirst(
  plan: UndoPlan,
  project: Bytes,
  origin: Pick<Step, "command" | "cwd">,
  settings: Config["undo"],
): { store: ProjectStore; id: string; step: Step } {
  const moved = new Map(plan.actions.flatMap(({ movedTo, wanted }) => (movedTo ? [[movedTo, wanted]] : [])));
  const files = plan.actions.map(({ path }) => ({
    path,
    unlinked: true,
    mayAppear: true,
    leftOut: moved.has(path) ? (moved.get(path)?.leftOut ?? "large") : undefined,
  }));
  const unlimited = { ...settings, exclude: [], maxMegabytes: Number.POSITIVE_INFINITY };
  const unfinished = { ids: plan.steps.map(({ id }) => id), file: plan.file };
  try {
    const git = plan.git.filter(changesGit).flatMap(({ wanted }) => presentState(wanted) ?? []);
    return inSafeStore(project, [], (store, id) => {
      const started = preciseTime();
      const saved = saveNamed({ files, git }, { store, id, settings: unlimited });
      const changes = plan.actions.map(({ path, now, role }): Change => {
        // Behind a link that has taken a folder's place lies another file, which stays as it is.
        return { path, before: now.kind === "absent" ? ABSENT : (saved.files[path] ?? ABSENT), role };
      });
      const own: Step = { ...origin, kind: "undo", started, changes, git: saved.git, unfinished };
      // With conflicts, both tries hold content that the other lacks.
      const joins = plan.interrupted?.folder === store.folder && !hasConflicts(plan);
      const step = joins && plan.interrupted ? joined(plan.interrupted.read(), own) : own;
      writeStep(store, id, step);
      if (joins) plan.interrupted?.remove();
      return { store, id, step };
    });
  } catch (error) {
    throw new UserError(`nothing was restored, because what is there now cannot be saved first: ${messageOf(error)}`);
  }
}

export const hasConflicts = ({ conflicts, git }: UndoPlan): boolean =>
  conflicts.length > 0 || git.some(({ conflicts }) => conflicts.length > 0);

/** Both tries as one step, which goes back to before the first. */
function joined(first: Step, second: Step): Step {
  const changes = new Map([...second.changes, ...first.changes].map((change) => [change.path, change]));
  return {
    ...second,
    started: first.started,
    changes: [...changes.values()],
    git: first.git.length > 0 ? first.git : second.git,
  };
}

/** The step with what the undo has left behind. */
function finished(step: Step, actions: readonly FileAction[]): Step {
  const stateOf = stateReader();
  const wanted = new Map(actions.map((action) => [action.path, action.wanted]));
  const endOf = (path: Bytes): FileState => {
    const [state, aim] = [stateOf(path), wanted.get(path)];
    if (state.kind === "file" && aim?.kind === "file") return { ...state, hash: aim.hash };
    return aim?.leftOut ? { ...state, leftOut: aim.leftOut } : state;
  };
  const changes = step.changes.map((change) => ({ ...change, after: endOf(change.path) }));
  const git = step.git.map((change): GitChange => ({ ...change, after: presentState(change.before)?.state }));
  return {
    ...step,
    changes: changes.filter(({ before, after }) => !isSame(before, after)),
    git,
    unfinished: undefined,
  };
}
