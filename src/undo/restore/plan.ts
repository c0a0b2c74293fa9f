import type { Entry, FileChange, RepositoryChange, Step } from "../../store/history-format.ts";
import { keyOf } from "../../store/location.ts";
import { ifWhole, type LoggedStep } from "../../store/steps.ts";
import { statsOf } from "../../system/byte-paths.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import { messageOf } from "../../system/errors.ts";
import { isWithin } from "../../system/folders.ts";
import { wasAltered } from "../calls/held-files.ts";
import { Contents, LARGEST_TEXT } from "../contents.ts";
import { Disk } from "../disk.ts";
import { exists, isSame, roleOf } from "../entry.ts";
import { Git } from "../git/client.ts";
import { isOperationFile, nameInGitFolder } from "../git/git-files.ts";
import { readRepository } from "../git/repository-now.ts";
import type { Log } from "../log.ts";
import { renamed } from "../renames.ts";
import { Look } from "./look.ts";
import { type Choice, type FilePlan, planFiles, type Remark } from "./plan-files.ts";
import { changesGit, type GitPlan, planGit, type RepositoryNow } from "./plan-git.ts";
import type { Selection } from "./select.ts";

export interface UndoPlan extends Selection, FilePlan {
  git: GitPlan[];
  choice: Choice;
  /** What that means for the overlaps in `git`. */
  gitChoice: Choice;
  /** Has the content of every action's two ends. */
  contents: Contents;
  /** Files whose saved content is newer than the step. */
  altered: DiskPath[];
  /** An earlier try at the same steps did not finish. */
  isRetry: boolean;
}

/** Looks at the steps and at what is there now. Nothing of the user's is changed. */
export function planUndo(selection: Selection, log: Log, choice: Choice): UndoPlan {
  const { steps, only, hunk } = selection;
  const contents = steps.every((step) => log.steps.includes(step))
    ? log.contents
    : new Contents([...new Set(steps.map(({ history }) => history))]);
  const recorded = steps.map((step) => step.read());
  const isWanted = ({ path, together }: FileChange): boolean =>
    !only || only.some((top) => isWithin(path, top) || (!!together && isWithin(top, together)));
  const own = hunk ? [hunk] : recorded.flatMap(({ files }) => files.filter(isWanted));
  const tries = earlierTries(steps, log);

  const { git, lost, rebuilt } = planRepositories(only ? [] : recorded.flatMap((step) => step.git), own);
  const gitChoice = tries.length > 0 ? "force" : choice === "markers" ? "leave" : choice;
  const isLeft = gitChoice === "leave" && git.some(({ overlaps }) => overlaps.length > 0);
  const isOperation = (change: FileChange): boolean =>
    roleOf(change) === "git" && isOperationFile(nameInGitFolder(change.path));
  const changes = withHeldIdentified(
    underLaterNames(
      own.filter((change) => !(isLeft && isOperation(change))),
      steps,
      log,
    ),
    contents,
  );
  contents.fetch(changes.map(({ before }) => before));

  const replaced = new Map(tries.flatMap(({ files }) => files.map(({ path, before }) => [path, before])));
  // Between a folder and a file there is a moment of neither.
  const isSettled = (path: DiskPath, now: Entry): boolean =>
    rebuilt.some((top) => isWithin(path, top)) ||
    (replaced.has(path) && (now.kind !== "file" || isSame(now, replaced.get(path) ?? now)));
  const files = planFiles(changes, new Look(changes, contents), {
    choiceFor: () => choice,
    isSettled,
    contested: contestedIn(own),
  });
  const altered = files.actions.filter(
    ({ wanted }) => wanted.kind === "file" && wasAltered(wanted, contents.heldPath(wanted) ?? ""),
  );
  return {
    ...selection,
    ...files,
    git,
    choice,
    gitChoice,
    contents,
    isRetry: tries.length > 0,
    lost: [...files.lost, ...lost],
    altered: altered.map(({ path }) => path),
  };
}

/** The repositories that the plan changes. */
export const gitToWrite = ({ git, gitChoice }: UndoPlan): GitPlan[] =>
  git.filter((plan) => changesGit(plan) && (gitChoice !== "leave" || plan.overlaps.length === 0));

export const changesAnything = (plan: UndoPlan): boolean => plan.actions.length + gitToWrite(plan).length > 0;

/** The next undo comes to the same steps again. Past a loss it goes only once the user has chosen to. */
export const leavesStepsStanding = ({ inUse, lost, choice }: UndoPlan): boolean =>
  inUse.length > 0 || (lost.length > 0 && choice === "stop");

export const leavesSomething = ({ lost, kept, overlaps, git, gitChoice }: UndoPlan): boolean =>
  lost.length + kept.length > 0 ||
  overlaps.some(({ choice }) => choice !== "force") ||
  (gitChoice === "leave" && git.some(({ overlaps }) => overlaps.length > 0));

/** Newer work is in the way, and the user has not said what to do about it. */
export const isBlocked = ({ overlaps, git, gitChoice }: UndoPlan): boolean =>
  overlaps.some(({ choice }) => choice === "stop") ||
  (gitChoice === "stop" && git.some(({ overlaps }) => overlaps.length > 0));

/** Equal for two plans that do the same to the same files, so that one that was shown is the one carried out. */
export function fingerprintOf({ actions, overlaps, git }: UndoPlan): string {
  const mark = (entry: Entry): unknown =>
    entry.kind === "file"
      ? [entry.content ?? [entry.identity, entry.size, entry.modified], entry.mode]
      : [entry.kind, entry.kind === "link" && entry.target];
  const files = actions.map(({ path, now, wanted }) => [path, mark(now), mark(wanted)]);
  return keyOf(JSON.stringify([files, overlaps.map(({ path, choice }) => [path, choice]), git]));
}

function earlierTries([newest]: readonly LoggedStep[], log: Log): Step[] {
  const [last] = newest ? log.undosOf(newest) : [];
  const step = last && !log.isUndone(last) ? ifWhole(last) : undefined;
  // One that only left a database in use has nothing half done.
  const wasCutShort =
    step?.takesBack?.isUnfinished &&
    [
      ...step.files.map(({ after }) => after.kind === "unknown"),
      ...step.git.map(({ head }) => head === undefined),
    ].includes(true);
  return step && wasCutShort ? [step] : [];
}

/** A shared change is in the steps of both calls. Where both are taken back, it does not matter whose it was. */
function contestedIn(changes: readonly FileChange[]): Set<DiskPath> {
  const shared = Map.groupBy(
    changes.filter(({ isShared }) => isShared),
    ({ position, path }) => `${position} ${path}`,
  );
  return new Set(shared.values().flatMap(([first, second]) => (first && !second ? [first.path] : [])));
}

/** `rebuilt` are the git folders that come back as files, with all that the later steps did in them. */
function planRepositories(
  all: readonly RepositoryChange[],
  files: readonly FileChange[],
): { git: GitPlan[]; lost: Remark[]; rebuilt: DiskPath[] } {
  const [git, lost, rebuilt]: [GitPlan[], Remark[], DiskPath[]] = [[], [], []];
  for (const [gitDir, changes] of Map.groupBy(all, (change) => change.gitDir)) {
    const whole = files.filter(({ together }) => together && isWithin(gitDir, together));
    const replacedAt = whole.reduce((first, { position }) => Math.min(first, position), Infinity);
    const [newest] = changes.toSorted((a, b) => b.position - a.position);
    let now: RepositoryNow | undefined;
    try {
      if (newest && statsOf(gitDir)) now = readRepository(new Git(newest));
      else if (whole.length === 0) lost.push({ path: gitDir, text: "the repository is gone" });
    } catch (error) {
      if (whole.length === 0) lost.push({ path: gitDir, text: messageOf(error) });
    }
    if (newest && newest.position > replacedAt && now?.head === newest.head) rebuilt.push(gitDir);
    const earlier = changes.filter(({ position }) => position < replacedAt);
    const plan = now || whole.length > 0 ? planGit(earlier, whole.length > 0 ? undefined : now) : undefined;
    const isContested = [
      ...Map.groupBy(
        earlier.filter(({ isShared }) => isShared),
        ({ position }) => position,
      ).values(),
    ].some((same) => same.length === 1);
    if (plan && isContested && changesGit(plan))
      plan.overlaps.push("another call ran at the same time, and may have made the changes in git");
    if (plan) git.push(plan);
  }
  return { git, lost, rebuilt };
}

/** A file that has been renamed since is changed under its new name. */
function underLaterNames(
  changes: readonly FileChange[],
  selected: readonly LoggedStep[],
  log: Log,
): readonly FileChange[] {
  const disk = new Disk();
  const lastChanges = new Map(
    changes.toSorted((a, b) => a.position - b.position).map((change) => [change.path, change]),
  );
  const vanished = [...lastChanges.values()].filter(
    ({ path, after }) => after.kind === "file" && !exists(disk.at(path)),
  );
  const since = vanished.reduce((first, { position }) => Math.min(first, position), Infinity);
  const later = log.steps.filter((logged) => logged.position > since && !selected.includes(logged)).reverse();
  const names = new Map<DiskPath, DiskPath>();
  for (const { path, position } of vanished.slice(0, MOST_FOLLOWED)) {
    let name = path;
    for (const logged of later.filter((step) => step.position > position))
      name = renamed(name, ifWhole(logged)?.files ?? [], log.contents, "on") ?? name;
    if (name !== path && !lastChanges.has(name) && exists(disk.at(name))) names.set(path, name);
  }
  return names.size === 0
    ? changes
    : changes.map((change) => ({ ...change, path: names.get(change.path) ?? change.path }));
}

/** Each costs a search through the later steps. */
const MOST_FOLLOWED = 500;

/** A held file has no id until it is read. That is needed only to compare it with a file that is there now. */
function withHeldIdentified(changes: readonly FileChange[], contents: Contents): FileChange[] {
  return changes.map((change) => {
    const { path, before } = change;
    const stats = before.kind === "file" && before.held ? statsOf(path) : undefined;
    const isWorthIt =
      before.kind === "file" && stats?.isFile() && (stats.size === before.size || before.size <= LARGEST_TEXT);
    return isWorthIt ? { ...change, before: contents.identified(before) } : change;
  });
}
