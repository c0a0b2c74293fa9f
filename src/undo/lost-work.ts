import type { FileChange, Step } from "../store/history-format.ts";
import { ifWhole } from "../store/steps.ts";
import { fromStored } from "../store/stored-paths.ts";
import { msLeftFor } from "../system/deadline.ts";
import { type DiskPath, nameWithin } from "../system/disk-path.ts";
import { isWithin } from "../system/folders.ts";
import type { Recorder } from "./calls/recorder.ts";
import { netChanges } from "./changes.ts";
import { Contents } from "./contents.ts";
import { discardedLines, meaningfulLines } from "./discarded-lines.ts";
import { exists, hasSameContent, isSaved, roleOf } from "./entry.ts";
import { blobSizes } from "./git/blobs.ts";
import { Git, repositoryAt } from "./git/client.ts";

/** Past this many, files count as lost without being read. */
const MOST_READ = 200;
const LARGEST_READ = 1 << 20;
/** An edit may replace a few of the user's lines, and be no more than what was asked for. */
const LEAST_LINES_OF_EDIT = 5;
const SURELY_MANY_LINES = 20;
const TIME_TO_READ_MS = 300;

/** The paths at which a step destroyed what git lacks and its session did not write, or what was not saved. */
export function lostWork(step: Step, recorder: Recorder): DiskPath[] | undefined {
  const changes = netChanges(step.files);
  const survives = new Set(
    changes.flatMap(({ before, after }) => (hasSameContent(before, after) ? [] : marksOf(after))),
  );
  const stashes = step.git.some(({ stashes }) =>
    stashes?.concerned.some((oid) => !stashes.before.some((old) => old.oid === oid)),
  );
  const candidates = changes.filter((change) => {
    const { path, before, after } = change;
    if (!exists(before) || before.kind === "link" || hasSameContent(before, after)) return false;
    if (roleOf(change) === "git") return before.kind === "folder" && path.endsWith("/.git") && !exists(after);
    const wasMoved = marksOf(before).some((mark) => survives.has(mark) && mark !== after.identity);
    if (wasMoved || roleOf(change) === "generated" || before.unsaved === "cache") return false;
    if (before.kind === "folder") return !!before.unsaved && after.kind !== "unknown";
    return before.kind === "file" && before.size > 0 && !before.isInGit && !(stashes && !before.role);
  });
  if (candidates.length === 0) return undefined;
  const judge = new Judge(step, recorder);
  const lost = judge
    .withoutWhatGitHas(candidates.filter((change) => judge.mayBeLoss(change)))
    .filter((change) => judge.isOthersWork(change));
  return lost.length > 0 ? lost.map(({ path }) => path) : undefined;
}

const marksOf = (entry: FileChange["before"]): string[] =>
  [entry.identity, entry.kind === "file" ? entry.content : undefined].filter((mark) => mark !== undefined);

/** Asks the cheap questions first, since every edit of a changed file comes here. */
class Judge {
  private readonly contents: Contents;
  private filesRead = 0;
  private earlier: Map<DiskPath, { change: FileChange; step: Step }[]> | undefined;

  constructor(
    private readonly step: Step,
    private readonly recorder: Recorder,
  ) {
    this.contents = new Contents([recorder.history]);
  }

  mayBeLoss({ before, after }: FileChange): boolean {
    if (before.kind !== "file" || after.kind !== "file") return true;
    if (!isSaved(before)) return after.size <= before.size || after.identity !== before.identity;
    const [was, is] = [this.textOf(before), this.textOf(after)];
    if (was === undefined || is === undefined) return after.size < before.size / 2;
    return discardedLines(was, is).length >= this.leastLines(was, is);
  }

  private leastLines(was: string, is: string): number {
    const isEdit = this.step.kind === "write" && meaningfulLines(is).intersection(meaningfulLines(was)).size > 0;
    return isEdit ? LEAST_LINES_OF_EDIT : 1;
  }

  /** A call may commit a file and then leave the branch. Unless something went out of reach, git still has that. */
  withoutWhatGitHas(changes: FileChange[]): FileChange[] {
    const ids = changes.flatMap(({ before }) => (before.kind === "file" && before.content) || []);
    const intact = this.step.git.filter(({ loses }) => !loses);
    const inGit = new Set(intact.flatMap((places) => [...blobSizes(new Git(places), ids).keys()]));
    return changes.filter(({ before }) => !(before.kind === "file" && inGit.has(before.content ?? "")));
  }

  isOthersWork({ path, before, after }: FileChange): boolean {
    const history = this.earlierChanges(path);
    const isOwn = ({ step }: { step: Step }): boolean =>
      step.session !== undefined && step.session === this.step.session && !step.takesBack;
    // Of a file that is not saved and keeps changing, the user is told once.
    if (
      !isSaved(before) &&
      exists(after) &&
      history.some((earlier) => isOwn(earlier) && earlier.step.lost?.includes(path))
    )
      return false;
    const birth = history.findLastIndex(({ change }) => !exists(change.before));
    const own = history
      .slice(Math.max(0, birth))
      .filter((earlier) => isOwn(earlier) && !wasRenamed(earlier.change, earlier.step));
    if (birth >= 0 && own.length === history.length - birth) return false;

    const [was, is] = [this.textOf(before), this.textOf(after)];
    if (before.kind !== "file" || was === undefined || is === undefined) return true;
    const notTheUsers = meaningfulLines(before.role ? "" : this.committedText(path));
    for (const { change } of own) {
      const added = meaningfulLines(this.textOf(change.after) ?? "").difference(
        meaningfulLines(this.textOf(change.before) ?? ""),
      );
      for (const line of added) notTheUsers.add(line);
    }
    const users = meaningfulLines(was).difference(notTheUsers);
    const lost = discardedLines(was, is).filter((line) => users.has(line)).length;
    return lost >= this.leastLines(was, is) && (lost * 2 >= users.size || lost >= SURELY_MANY_LINES);
  }

  private textOf(entry: FileChange["before"]): string | undefined {
    const mayRead = this.filesRead++ < MOST_READ * 4 && msLeftFor("comparing") > TIME_TO_READ_MS;
    return mayRead ? this.contents.text(entry, LARGEST_READ) : undefined;
  }

  private committedText(path: DiskPath): string {
    const { head, history } = this.recorder;
    const tops = (head.checkpoint?.state.repositories ?? []).map(({ workTree }) => fromStored(workTree, history.root));
    const top = tops.filter((folder) => isWithin(path, folder)).sort((a, b) => b.length - a.length)[0];
    const places = top && repositoryAt(top);
    return (
      (places &&
        new Git({ gitDir: places.gitDir }).attempt([
          "cat-file",
          "blob",
          `HEAD:${nameWithin(path, places.workTree)}`,
        ])) ??
      ""
    );
  }

  /** Oldest first. */
  private earlierChanges(path: DiskPath): { change: FileChange; step: Step }[] {
    this.earlier ??= Map.groupBy(
      this.recorder.steps
        .all()
        .reverse()
        .flatMap((logged) => ifWhole(logged) ?? [])
        .filter(({ call }) => call !== this.step.call)
        .flatMap((step) => step.files.map((change) => ({ change, step }))),
      ({ change }) => change.path,
    );
    return this.earlier.get(path) ?? [];
  }
}

/** What a session has only moved, it did not write. */
const wasRenamed = ({ before, after, wasMovedIn }: FileChange, { files }: Step): boolean =>
  !exists(before) &&
  (!!wasMovedIn ||
    files.some((other) => other.before.kind === "file" && hasSameContent(other.before, after) && !exists(other.after)));
