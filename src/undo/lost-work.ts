import type { Entry, FileChange, Step } from "../store/history-format.ts";
import { ifWhole } from "../store/steps.ts";
import { fromStored } from "../store/stored-paths.ts";
import { msLeftFor } from "../system/deadline.ts";
import { type DiskPath, nameWithin } from "../system/disk-path.ts";
import { isWithin } from "../system/folders.ts";
import { Authorship } from "./authorship.ts";
import type { Recorder } from "./calls/recorder.ts";
import { netChanges, stashesOf } from "./changes.ts";
import { Contents } from "./contents.ts";
import { discardedLines, meaningfulLines } from "./discarded-lines.ts";
import { exists, hasSameContent, isSaved, roleOf } from "./entry.ts";
import { blobSizes } from "./git/blobs.ts";
import { Git, repositoryAt } from "./git/client.ts";

/** Past this many versions, files count as lost without being read. */
const MOST_READ = 800;
const LARGEST_READ = 1 << 20;
/** An edit may replace a few of the user's lines, and be no more than what was asked for. */
const LEAST_LINES_OF_EDIT = 5;
const SURELY_MANY_LINES = 20;
const TIME_TO_READ_MS = 300;

/**
 * The paths at which a step destroyed what git lacks and its session did not write, or what was not saved.
 * A git folder stands for a stash of such work.
 */
export function lostWork(step: Step, recorder: Recorder): DiskPath[] | undefined {
  const judge = new Judge(step, recorder);
  // What a call has stashed, git has.
  const isStashed = ({ before }: FileChange): boolean => !before.role && stashesOf(step, "made").length > 0;
  const files = judge.othersWorkIn(destroyedIn(step).filter((change) => !isStashed(change)));
  // A stash that is popped changes files.
  const dropsWork = step.files.length === 0 && stashesOf(step, "dropped").some((oid) => judge.holdsOthersWork(oid));
  const lost = [...files.map(({ path }) => path), ...(dropsWork ? step.git.map(({ gitDir }) => gitDir) : [])];
  return lost.length > 0 ? lost : undefined;
}

function destroyedIn({ files }: Step): FileChange[] {
  const changes = netChanges(files);
  const survives = new Set(
    changes.flatMap(({ before, after }) => (hasSameContent(before, after) ? [] : marksOf(after))),
  );
  return changes.filter((change) => {
    const { path, before, after } = change;
    if (!exists(before) || before.kind === "link" || hasSameContent(before, after)) return false;
    if (roleOf(change) === "git") return before.kind === "folder" && path.endsWith("/.git") && !exists(after);
    const wasMoved = marksOf(before).some((mark) => survives.has(mark) && mark !== after.identity);
    if (wasMoved || roleOf(change) === "generated" || before.unsaved === "cache") return false;
    if (before.kind === "folder") return !!before.unsaved && after.kind !== "unknown";
    return before.kind === "file" && before.size > 0 && !before.isInGit;
  });
}

const marksOf = (entry: Entry): string[] =>
  [entry.identity, entry.kind === "file" ? entry.content : undefined].filter((mark) => mark !== undefined);

/** Asks the cheap questions first, since every edit of a changed file comes here. */
class Judge {
  private readonly contents: Contents;
  private readonly texts = new Map<Entry | string, string | undefined>();
  private earlier: { steps: Step[]; authorship: Authorship } | undefined;

  constructor(
    private readonly step: Step,
    private readonly recorder: Recorder,
  ) {
    this.contents = new Contents([recorder.history]);
  }

  othersWorkIn(changes: readonly FileChange[]): FileChange[] {
    const suspects = changes.filter((change) => this.mayBeLoss(change));
    return (suspects.length > 0 ? this.withoutWhatGitHas(suspects) : []).filter((change) => this.isOthersWork(change));
  }

  holdsOthersWork(stash: string): boolean {
    const own = this.past().steps.filter(({ session }) => session === this.step.session);
    const madeAt = own.findLastIndex((step) => stashesOf(step, "made").includes(stash));
    const wasApplied = own.slice(madeAt + 1).some(({ command }) => /\bstash\s+(apply|pop|branch)\b/.test(command));
    const making = own[madeAt];
    return !wasApplied && (!making || destroyedIn(making).some((change) => this.isOthersWork(change)));
  }

  private mayBeLoss({ before, after }: FileChange): boolean {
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
  private withoutWhatGitHas(changes: FileChange[]): FileChange[] {
    const ids = changes.flatMap(({ before }) => (before.kind === "file" && before.content) || []);
    const intact = this.step.git.filter(({ loses }) => !loses);
    const inGit = new Set(intact.flatMap((places) => [...blobSizes(new Git(places), ids).keys()]));
    return changes.filter(({ before }) => !(before.kind === "file" && inGit.has(before.content ?? "")));
  }

  private isOthersWork({ path, before, after }: FileChange): boolean {
    const { authorship } = this.past();
    // Of a file that is not saved and keeps changing, the user is told once.
    const wasTold = (): boolean =>
      authorship.changesOf(path).some(({ isOwn, step }) => isOwn && step.lost?.includes(path));
    if ((!isSaved(before) && exists(after) && wasTold()) || authorship.wroteAllOf(path)) return false;
    const [was, is] = [this.textOf(before), this.textOf(after)];
    if (before.kind !== "file" || was === undefined || is === undefined) return true;
    const committed = meaningfulLines(before.role ? "" : this.committedText(path));
    const users = meaningfulLines(was).difference(committed).difference(authorship.linesWrittenIn(path));
    const lost = discardedLines(was, is).filter((line) => users.has(line)).length;
    return lost >= this.leastLines(was, is) && (lost * 2 >= users.size || lost >= SURELY_MANY_LINES);
  }

  private readonly textOf = (entry: Entry): string | undefined =>
    this.texts.getOrInsertComputed((entry.kind === "file" && entry.content) || entry, () => {
      const mayRead = this.texts.size < MOST_READ && msLeftFor("comparing") > TIME_TO_READ_MS;
      return mayRead ? this.contents.text(entry, LARGEST_READ) : undefined;
    });

  private committedText(path: DiskPath): string {
    const { head, history } = this.recorder;
    const tops = (head.checkpoint?.state.repositories ?? []).map(({ workTree }) => fromStored(workTree, history.root));
    const top = tops.filter((folder) => isWithin(path, folder)).sort((a, b) => b.length - a.length)[0];
    const places = top && repositoryAt(top);
    if (!places) return "";
    const name = `HEAD:${nameWithin(path, places.workTree)}`;
    return new Git({ gitDir: places.gitDir }).attempt(["cat-file", "blob", name]) ?? "";
  }

  private past(): { steps: Step[]; authorship: Authorship } {
    if (this.earlier) return this.earlier;
    const all = this.recorder.steps.all().flatMap((logged) => ifWhole(logged) ?? []);
    const steps = all.filter(({ call }) => call !== this.step.call).reverse();
    this.earlier = { steps, authorship: new Authorship(steps, this.step.session, this.textOf) };
    return this.earlier;
  }
}
