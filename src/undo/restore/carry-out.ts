import { newToken } from "../../store/calls.ts";
import { type History, isCurrent, openHistory, writableHistory } from "../../store/histories.ts";
import type { Entry, FileChange, FileEntry, Origin, RepositoryChange, Step } from "../../store/history-format.ts";
import { keyOf } from "../../store/location.ts";
import { childOf, type DiskPath } from "../../system/disk-path.ts";
import { messageOf, UserError } from "../../system/errors.ts";
import { storeRoots } from "../../system/folders.ts";
import { Holder, releaseHeld } from "../calls/held-files.ts";
import { type Recorder, record } from "../calls/recorder.ts";
import { Contents, LARGEST_TEXT } from "../contents.ts";
import { Disk, entryAt } from "../disk.ts";
import { hasSameContent, isSame, isUntouched, UNKNOWN } from "../entry.ts";
import { Git, repositoryAt } from "../git/client.ts";
import { keptObjectsPath, linkObjects } from "../git/kept-objects.ts";
import { headCommit } from "../git/repository-now.ts";
import type { UndoSettings } from "../scope.ts";
import { withJournals } from "../sqlite.ts";
import { Saver } from "../state/saver.ts";
import { shownPath } from "../words.ts";
import { gitToWrite, leavesSomething, leavesStepsStanding, type UndoPlan } from "./plan.ts";
import type { FileAction, Remark } from "./plan-files.ts";
import type { GitPlan } from "./plan-git.ts";
import { writeFiles } from "./write-files.ts";
import { restoreObjects, UNLIMITED, writeGit } from "./write-git.ts";

/** Past this, what an undo replaces is kept as hard links, which takes neither time nor space. */
const MOST_STORED_BYTES = 256 << 20;

export interface UndoOutcome {
  /** The step that takes the undo back. */
  id: string;
  failures: Remark[];
}

/** Saves all that the plan would replace as a step of its own, and then carries it out. */
export function carryOut(plan: UndoPlan, origin: Omit<Origin, "kind">, settings: UndoSettings): UndoOutcome {
  const [newest] = plan.steps;
  if (!newest) throw new UserError("nothing to undo.");
  const { root } = newest.history;
  const own = plan.steps.map(({ history }) => history).filter((history) => history.root === root);
  const places = [
    () => writableHistory(root, [...own.filter(isCurrent), ...own]),
    ...storeRoots().map((store) => () => openHistory(store, root)),
  ];
  let problem: unknown;
  for (const open of places) {
    let hasBegun = false;
    try {
      return record(open(), settings, (recorder) => {
        const { id, step } = saveFirst(plan, origin, recorder);
        hasBegun = true;
        return write(plan, id, step, recorder);
      });
    } catch (error) {
      if (hasBegun || error instanceof ChangedMeanwhile) throw error;
      problem ??= error;
    }
  }
  throw new UserError(`nothing was restored, because what is there now cannot be saved first: ${messageOf(problem)}`);
}

class ChangedMeanwhile extends UserError {}

function saveFirst(plan: UndoPlan, origin: Omit<Origin, "kind">, recorder: Recorder): { id: string; step: Step } {
  const { history, head } = recorder;
  const [token, position] = [newToken(), recorder.nextPosition()];
  const save = saverOfPresent(recorder, token, origin.cwd);
  const moved = new Map(plan.actions.map(({ movedFrom, wanted }) => [movedFrom, wanted.unsaved ?? "large"]));
  try {
    const files = plan.actions.map(({ path, now, wanted, role, together }): FileChange => {
      const unsaved = moved.get(path);
      // A change of permissions replaces nothing.
      const before = unsaved
        ? { ...now, unsaved }
        : now.kind === "file" && !(hasSameContent(now, wanted) && now.size > LARGEST_TEXT)
          ? save(path, now)
          : now;
      if (before.kind === "folder" && before.keptObjects) keepObjects(path, history);
      return { path, position, before: { ...before, role }, after: UNKNOWN, together };
    });
    for (const { workTree } of gitToWrite(plan)) {
      const commonDir = repositoryAt(workTree)?.commonDir;
      // Git keeps what goes out of reach for weeks, so a store that cannot link to its objects need not copy them now.
      if (commonDir) keepObjects(childOf(commonDir, "objects"), history, 0);
    }
    const takesBack = { ids: plan.steps.map(({ id }) => id), only: plan.only, isHunk: !!plan.hunk, isUnfinished: true };
    const kind = plan.steps.every((step) => step.kind === "undo") ? "redo" : "undo";
    const git = gitToWrite(plan).map((repository) => changeOf(repository, position));
    const step: Step = { ...origin, kind, time: Date.now(), files, git, takesBack };
    const id = recorder.steps.freeId();
    recorder.write(id, step, position);
    head.undoing = id;
    recorder.commit();
    return { id, step };
  } catch (error) {
    releaseHeld(history.folder, token);
    throw error;
  }
}

function saverOfPresent(
  { writer, history }: Recorder,
  token: string,
  cwd: DiskPath,
): (path: DiskPath, now: FileEntry) => FileEntry {
  const [saver, holder, check] = [new Saver(writer), new Holder(history.folder, token), new Contents([history])];
  let room = MOST_STORED_BYTES;
  return (path, now) => {
    const present = withJournals(path, entryAt(path));
    if (present.kind !== "file" || !isUntouched(now, present)) {
      throw new ChangedMeanwhile(`nothing was restored, because ${shownPath(path, cwd)} has just changed. Try again.`);
    }
    const stored = now.size <= room ? saver.save(path, present) : undefined;
    room -= stored ? now.size : 0;
    // Content that the store already had under this id may be damaged.
    if (stored && !stored.unsaved && !check.problemWith(stored)) return stored;
    return holder.link(path, now) ?? holder.copy(path, now);
  };
}

function keepObjects(objects: DiskPath, { folder }: History, bytes = Infinity): void {
  const unsaved = linkObjects(objects, keptObjectsPath(folder, keyOf(entryAt(objects).identity)), {
    ...UNLIMITED,
    bytes,
  });
  if (unsaved && bytes > 0) throw new UserError(`${objects} cannot be copied`);
}

const changeOf = ({ workTree, gitDir, refs, index, stashes }: GitPlan, position: number): RepositoryChange => ({
  workTree,
  gitDir,
  position,
  refs,
  index,
  loses: false,
  stashes: stashes && { before: stashes.now, concerned: stashes.concerned },
});

function write(plan: UndoPlan, id: string, step: Step, recorder: Recorder): UndoOutcome {
  const { contents, actions, steps } = plan;
  const failures = writeFiles(actions, contents, `.rtk-${steps[0]?.id}.part`);
  // A rebase in progress, or a worktree's own files, may name commits that nothing else kept alive.
  const needsObjects = actions.some(
    ({ role, wanted, path }) => role === "git" && wanted.kind === "file" && /HEAD$|-head$/.test(path),
  );
  if (needsObjects) restoreObjects(recorder.history.root, contents.keptObjects(), true);
  for (const repository of gitToWrite(plan)) {
    try {
      writeGit(repository, contents.keptObjects());
    } catch (error) {
      failures.push({ path: repository.gitDir, text: messageOf(error) });
    }
  }
  try {
    const position = step.files[0]?.position ?? recorder.head.position;
    recorder.write(id, finished(step, plan, failures, recorder), position);
    if (recorder.head.checkpoint && recorder.settings.checkpoints) recorder.checkpoint();
  } catch {
    // On a full disk the step stays as unfinished, and the next undo finds that little or nothing is left to do.
  }
  return { id, failures };
}

/** The step with what the undo has left behind. */
function finished(step: Step, plan: UndoPlan, failures: readonly Remark[], { writer }: Recorder): Step {
  const { actions, contents } = plan;
  const disk = new Disk();
  const planned = new Map(actions.map((action) => [action.path, action]));
  const endOf = ({ path, now, wanted, role }: FileAction, before: Entry): Entry => {
    const entry = { ...withJournals(path, disk.at(path)), role };
    if (entry.kind === "folder" && wanted.kind === "folder")
      return { ...entry, unsaved: wanted.unsaved, keptObjects: wanted.keptObjects };
    if (entry.kind !== "file") return entry;
    if (now.kind === "file" && isUntouched(now, entry)) return { ...before, mode: entry.mode };
    if (wanted.kind !== "file" || !wanted.content) return { ...entry, unsaved: wanted.unsaved ?? "large" };
    // The result of a merge is in no store yet.
    const bytes = wanted.identity || wanted.isInGit ? undefined : contents.read(wanted);
    return {
      ...entry,
      content: bytes ? writer.add(bytes) : wanted.content,
      isInGit: wanted.isInGit,
      held: wanted.isLinked ? undefined : wanted.held,
      unsaved: wanted.unsaved ?? (wanted.isLinked ? "large" : undefined),
    };
  };
  const files = step.files.flatMap((change) => {
    const action = planned.get(change.path);
    const after = action ? endOf(action, change.before) : UNKNOWN;
    return isSame(change.before, after) && !change.together ? [] : { ...change, after };
  });
  const position = step.files[0]?.position ?? 0;
  for (const { path, wanted, together } of plan.companions)
    files.push({ path, position, before: wanted, after: wanted, together });
  // A repository that is half done keeps an unseen end, so that the next try does not take that half for newer work.
  const hasFailed = (gitDir: DiskPath): boolean => failures.some(({ path }) => path === gitDir);
  const git = step.git.map((change) =>
    hasFailed(change.gitDir) ? change : { ...change, head: headCommit(new Git(change)) },
  );
  const takesBack = step.takesBack && {
    ...step.takesBack,
    isUnfinished: failures.length > 0 || leavesStepsStanding(plan),
    isPartial: leavesSomething(plan),
  };
  return { ...step, files, git, takesBack };
}
