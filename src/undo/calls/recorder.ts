import {
  type CallRecord,
  callerLastAtWork,
  callsOf,
  deleteCall,
  NOTHING_NAMED,
  readCall,
  type StoredCall,
} from "../../store/calls.ts";
import { ContentWriter } from "../../store/content.ts";
import { logError } from "../../store/error-log.ts";
import {
  type Head,
  isHeadDamaged,
  newHead,
  positionAfter,
  readHead,
  whileLocked,
  writeHead,
  writeHints,
} from "../../store/head.ts";
import type { History } from "../../store/histories.ts";
import type { Difference, FileChange, Origin, State, Step } from "../../store/history-format.ts";
import { ifWhole, type LoggedStep, StepFiles } from "../../store/steps.ts";
import { fromStored, originWithPaths } from "../../store/stored-paths.ts";
import { msLeftFor, OutOfTime } from "../../system/deadline.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import { UserError } from "../../system/errors.ts";
import { isPidInUse } from "../../system/processes.ts";
import { isOnlyAnUndo } from "../changes.ts";
import { compareStates, unwatched } from "../compare/states.ts";
import { exists, roleOf } from "../entry.ts";
import { UndoScope, type UndoSettings } from "../scope.ts";
import { takeCheckpoint } from "../state/checkpoint.ts";
import { Records } from "../state/records.ts";
import { keepWithinQuota } from "../upkeep/prune.ts";
import { copyInBackground } from "../upkeep/schedule.ts";
import { type Claimant, divide, isEmpty, joined, mayHaveMade } from "./attribution.ts";

/** With less time than this, git's failure would say nothing about git. */
const LEAST_MS_FOR_CHECKPOINT = 300;
/** A change to a call's own files counts as a hook's for this long, where the agent does not say when its hooks are done. */
const HOOKS_TAKE_MS = 30_000;

export interface RecordedCall extends StoredCall {
  record: CallRecord;
}

export interface Occasion {
  /** The call whose end is being reported. */
  ending?: RecordedCall;
  /** The prompt that the agent is at work on. */
  prompt?: string | undefined;
  /** The caller whose reply is over, hooks and all. */
  batchOf?: string;
  focus?: readonly DiskPath[];
  /** A checkpoint that another hook has begun since this process started will do, so that many at once need only a few. */
  mayShare?: boolean;
}

/** Runs `work` with a history's lock, and stores where the log then stands. */
export function record<T>(history: History, settings: UndoSettings, work: (recorder: Recorder) => T): T {
  return whileLocked(history, () => {
    const recorder = new Recorder(history, settings);
    const result = work(recorder);
    recorder.commit();
    keepWithinQuota(history, recorder.head, settings);
    return result;
  });
}

/** Adds to one history's log. Each checkpoint is compared with the last, and each change is given to someone. */
export class Recorder {
  readonly head: Head;
  readonly writer: ContentWriter;
  readonly records: Records;
  readonly scope: UndoScope;
  private stepFiles: StepFiles | undefined;
  /** The states around the latest checkpoint's changes. */
  private states: [State, State] | undefined;

  constructor(
    readonly history: History,
    readonly settings: UndoSettings,
  ) {
    this.writer = new ContentWriter(history.folder);
    this.records = new Records(history);
    this.scope = new UndoScope(history.root, settings);
    const head = readHead(history);
    if (!head && isHeadDamaged(history)) logError("taking a checkpoint", new UserError(), "a damaged record");
    this.head = head ?? newHead(this.steps.all()[0]?.position);
  }

  get steps(): StepFiles {
    this.stepFiles ??= new StepFiles(this.history);
    return this.stepFiles;
  }

  /** Those that have been let go by their hook, oldest first. One whose record is damaged still gets a step, though without its command. */
  calls(): RecordedCall[] {
    return callsOf(this.history).flatMap((call) => {
      const record = readCall(call);
      if (record) return record.heldBackBy && isPidInUse(record.heldBackBy) ? [] : { ...call, record };
      logError("taking a checkpoint", new UserError(), "a damaged record");
      const command = "(a call whose record is damaged)";
      const origin = { kind: "shell", command, cwd: "" } as CallRecord["origin"];
      const start = { position: this.head.position, time: Date.now(), checkpoint: "taken" } as const;
      return { ...call, record: { origin, settings: this.settings, named: NOTHING_NAMED, writes: [], ...start } };
    });
  }

  nextPosition(): number {
    this.head.position = positionAfter(this.head.position);
    return this.head.position;
  }

  /** Takes a checkpoint, and puts what changed since the last into steps. False if it failed. */
  checkpoint(occasion: Occasion = {}): boolean {
    const { head, history, records, writer, scope, settings } = this;
    const [before, position] = [head.checkpoint, this.nextPosition()];
    const { ending, focus = [], mayShare } = occasion;
    if (mayShare && before && before.time > performance.timeOrigin + 1 && before.time <= Date.now()) return true;
    try {
      if (msLeftFor("status") < LEAST_MS_FOR_CHECKPOINT) throw new OutOfTime();
      const taken = takeCheckpoint({ settings, records, writer, head, focus, occasion: ending ? "end" : "start" });
      const after = taken.checkpoint;
      if (before) {
        this.states = [before.state, after.state];
        this.distribute(compareStates({ records, writer, scope, position, before, after }), occasion);
      } else if (ending && !isOnlyAnUndo(ending.record.origin.command))
        this.extend(ending, unwatched(history.root, position, "damaged"));
      head.checkpoint = after;
      if (taken.gitWasSlow) head.gitWasSlow = after.time;
      if (taken.hints) writeHints(history, taken.hints);
      if (taken.hasBacklog) copyInBackground(history);
      return true;
    } catch (error) {
      logError("taking a checkpoint", error);
      return false;
    }
  }

  private distribute(difference: Difference, { ending, prompt, batchOf }: Occasion): void {
    let left = this.withoutUndo(difference);
    const calls = this.calls()
      .filter(({ token }) => token !== ending?.token)
      .reverse();
    const give = (call: RecordedCall, takes: (change: FileChange) => boolean, takesGit: boolean): void => {
      const [taken, rest] = divide(left, takes, takesGit);
      this.extend(call, taken);
      left = rest;
    };
    const giveAllItMay = (call: RecordedCall): void => {
      const claimant = this.claimantOf(call);
      give(call, (change) => mayHaveMade(claimant, change), claimant.kind !== "write");
    };
    if (ending) giveAllItMay(ending);
    for (const call of calls.filter(({ stage }) => stage === "ended")) {
      if (!isEmpty(left)) give(call, this.madeByHooks(call, call.caller === batchOf), false);
      if (!ending) deleteCall(call);
    }
    for (const call of calls.filter(({ stage }) => stage === "open" || stage === "overdue")) giveAllItMay(call);
    // While the agent works, the user seldom does. Once it has stopped, a job that runs on is blamed only for deletions.
    const job = calls.find(({ stage, record }) => stage === "passed" && record.inBackground);
    if (job && ((prompt && prompt === job.record.origin.prompt) || deletesWork(left))) giveAllItMay(job);
    else if (job) {
      const [start, end] = [job.record.time, callerLastAtWork(job)];
      give(job, ({ after: { modified = 0 } }) => modified >= start && modified <= end, false);
    }
    const seen = left.files.filter(({ after }) => after.kind !== "unknown");
    if (this.settings.checkpoints)
      this.add({ kind: "user", command: "", cwd: this.history.root }, { ...left, files: seen });
  }

  /** An undo has put its changes into a step of its own beforehand. */
  private withoutUndo(difference: Difference): Difference {
    const { undoing } = this.head;
    const logged = undoing && this.steps.all().find(({ id }) => id === undoing);
    const undo = logged && ifWhole(logged);
    this.head.undoing = undefined;
    if (!undo) return difference;
    const [paths, gitDirs] = [
      new Set(undo.files.map(({ path }) => path)),
      new Set(undo.git.map(({ gitDir }) => gitDir)),
    ];
    const groups = new Set(undo.files.map(({ together }) => together));
    return {
      files: difference.files.filter(({ path, together }) => !paths.has(path) && !(together && groups.has(together))),
      git: difference.git.filter(({ gitDir, refs, index }) => !gitDirs.has(gitDir) && refs.length + index.length > 0),
    };
  }

  /** What a formatter of the user's does after a call belongs to that call. */
  private madeByHooks(call: RecordedCall, isBatchEnd: boolean): (change: FileChange) => boolean {
    const { time = 0, hasOtherHooks = false } = call.record.ended ?? {};
    if (isBatchEnd && hasOtherHooks) return () => true;
    const step = isBatchEnd || hasOtherHooks ? this.stepOf(call)?.read() : undefined;
    const own = new Set(step?.files.map(({ path }) => path));
    return ({ path, after }) => own.has(path) && (isBatchEnd || (after.modified ?? Infinity) < time + HOOKS_TAKE_MS);
  }

  claimantOf({ record: { origin, writes } }: RecordedCall): Claimant {
    return { kind: origin.kind, writes: writes.map((path) => fromStored(path, this.history.root)) };
  }

  stepOf({ token, record }: RecordedCall): LoggedStep | undefined {
    return this.steps.after(record.position).find((logged) => ifWhole(logged)?.call === token);
  }

  /** Adds changes to a call's step, which is made if need be. */
  extend(call: RecordedCall, difference: Difference): void {
    if (!isEmpty(difference))
      this.revise(call, (step) => ({ ...step, ...joined(step, difference), end: this.stateId(1) }));
  }

  /** Gives the step's id, if it has any change. */
  revise(call: RecordedCall, change: (step: Step) => Step): string | undefined {
    const logged = this.stepOf(call);
    const origin = originWithPaths(call.record.origin, (path) => fromStored(path, this.history.root));
    const doubt = call.stage === "ended" ? undefined : "late";
    const empty: Step = {
      ...origin,
      ...this.claimantOf(call),
      time: Date.now(),
      call: call.token,
      doubt,
      files: [],
      git: [],
    };
    const step = change(logged?.read() ?? empty);
    if (!logged && isEmpty(step)) return undefined;
    const id = logged?.id ?? call.record.id ?? this.steps.freeId();
    this.write(id, logged ? step : { ...step, start: this.stateId(0), end: this.stateId(1) });
    return isEmpty(step) ? undefined : id;
  }

  add(origin: Origin, difference: Difference): void {
    if (isEmpty(difference)) return;
    this.write(this.steps.freeId(), {
      ...origin,
      ...difference,
      time: Date.now(),
      start: this.stateId(0),
      end: this.stateId(1),
    });
  }

  write(id: string, step: Step, position?: number): void {
    this.head.bytes += this.steps.write(id, step, position);
  }

  private stateId(end: 0 | 1): string | undefined {
    return this.states && this.writer.addJson(this.states[end]);
  }

  commit(): void {
    this.head.bytes += this.writer.addedBytes;
    this.writer.addedBytes = 0;
    writeHead(this.history, this.head);
  }
}

export const deletesWork = ({ files }: Difference): boolean =>
  files.some(
    (change) => change.before.kind === "file" && !exists(change.after) && !/generated|git/.test(roleOf(change) ?? ""),
  );
