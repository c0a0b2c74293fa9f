import { DEFAULT_CONFIG } from "../../config/config.ts";
import { deleteCall, markOverdue, NOTHING_NAMED, readCall, type StoredCall, writeCall } from "../../store/calls.ts";
import { findMoved, historyIn } from "../../store/histories.ts";
import type { Doubt, Step } from "../../store/history-format.ts";
import { ifWhole, type LoggedStep } from "../../store/steps.ts";
import { fromStored, toStored } from "../../store/stored-paths.ts";
import { statsOf } from "../../system/byte-paths.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import { exists } from "../entry.ts";
import { lostWork } from "../lost-work.ts";
import { isEmpty, joined, settle } from "./attribution.ts";
import { releaseHeld } from "./held-files.ts";
import { withNamedChanges } from "./named-changes.ts";
import { type RecordedCall, type Recorder, record } from "./recorder.ts";

export interface Finished {
  id: string;
  step: Step;
}

export interface ReportedEnd {
  /** The agent has moved it to the background, where it runs on. */
  inBackground: boolean;
  /** What a write tool has really written, where the agent has corrected its path. */
  written: readonly DiskPath[];
  /** The project that the agent is in now. */
  standsIn(): DiskPath | undefined;
}

/** Makes a step of what changed during a call, now that the agent has reported its end. */
export function endCall(stored: StoredCall, end: ReportedEnd): Finished | undefined {
  const known = historyIn(stored.folder);
  // The call may have renamed the project's folder.
  if (known && !statsOf(known.root)) {
    const named = readCall(stored)?.writes.map((path) => fromStored(path, known.root)) ?? [];
    findMoved(known, [end.standsIn() ?? [], named].flat());
  }
  try {
    return withCall(stored, (recorder, call) => endUnderLock(recorder, call, end));
  } catch (error) {
    if (!end.inBackground) markOverdue(stored);
    throw error;
  }
}

function endUnderLock(recorder: Recorder, found: RecordedCall, end: ReportedEnd): Finished | undefined {
  if (found.record.inBackground) return undefined;
  if (end.inBackground) return void writeCall(found, { ...found.record, inBackground: true });
  const { root } = recorder.history;
  const writes = [...found.record.writes, ...end.written.map((path) => toStored(path, root))];
  const call = { ...found, record: { ...found.record, writes } };
  const { checkpoint, origin } = call.record;
  const focus = [fromStored(origin.cwd, root)];
  if (checkpoint === "none") recorder.nextPosition();
  else if (!recorder.checkpoint({ ending: call, focus, mayShare: true })) return void markOverdue(found);
  const finished = complete(recorder, call, checkpoint === "missed" ? "late" : undefined);
  if (finished && checkpoint !== "none") {
    const ended = { time: Date.now(), hasOtherHooks: false };
    writeCall({ ...call, stage: "ended" }, { ...call.record, ended, named: NOTHING_NAMED });
  }
  return finished;
}

/** After a checkpoint, gives a call that is known to have run all that is its own, and is done with it. */
export function complete(recorder: Recorder, call: RecordedCall, doubt: Doubt | undefined): Finished | undefined {
  claimFromOthers(recorder, call);
  const finished = finish(recorder, call, () => doubt);
  release(recorder, call, finished?.step);
  return finished;
}

/** Hooks of the user's run beside the one that has ended this call. */
export function noteOtherHooks(stored: StoredCall): void {
  const call: StoredCall = { ...stored, stage: "ended" };
  const ended = readCall(call);
  if (ended?.ended) writeCall(call, { ...ended, ended: { ...ended.ended, hasOtherHooks: true } });
}

/** Runs `work` under the lock of the call's history, unless another hook has dealt with the call first. */
export function withCall<T>(stored: StoredCall, work: (recorder: Recorder, call: RecordedCall) => T): T | undefined {
  const history = historyIn(stored.folder);
  if (!history) return void deleteCall(stored);
  return record(history, readCall(stored)?.settings ?? DEFAULT_CONFIG.undo, (recorder) => {
    const call = recorder.calls().find(({ token }) => token === stored.token);
    return call && work(recorder, call);
  });
}

function othersSince(recorder: Recorder, call: RecordedCall): [LoggedStep, Step][] {
  return recorder.steps.after(call.record.position).flatMap((logged) => {
    const step = ifWhole(logged);
    return step && step.call !== call.token ? [[logged, step]] : [];
  });
}

function claimFromOthers(recorder: Recorder, call: RecordedCall): void {
  for (const [{ id }, other] of othersSince(recorder, call)) {
    const { won, left } = settle(recorder.claimantOf(call), call.record.position, other);
    if (!left) continue;
    const keyOf = ({ position, path }: { position: number; path?: string }): string => `${position} ${path}`;
    // The call first, so that a kill leaves a change in both steps and not in neither.
    recorder.revise(call, (step) => {
      const had = new Set([...step.files, ...step.git].map(keyOf));
      const isNew = (change: { position: number }): boolean => !had.has(keyOf(change));
      return { ...step, ...joined(step, { files: won.files.filter(isNew), git: won.git.filter(isNew) }) };
    });
    const paths = new Set(left.files.map(({ path }) => path));
    recorder.write(id, { ...other, ...left, lost: other.lost?.filter((path) => paths.has(path)) });
  }
}

/** Completes a call's step with its named save, and says what it has lost. It may be done again later. */
export function finish(
  recorder: Recorder,
  call: RecordedCall,
  doubtOf: (step: Step) => Doubt | undefined,
): Finished | undefined {
  const hasNamed = call.record.named.entries.length > 0;
  if (!hasNamed && !recorder.stepOf(call)) return undefined;
  const others = hasNamed ? othersSince(recorder, call) : [];
  const elsewhere = new Set(
    others.flatMap(([, { kind, files }]) =>
      kind === "user" && call.record.checkpoint === "none" ? [] : files.map(({ path }) => path),
    ),
  );
  let finished: Step | undefined;
  const id = recorder.revise(call, (step) => {
    const files = hasNamed ? withNamedChanges(recorder, call, step.files, elsewhere) : step.files;
    const whole = {
      ...step,
      files: step.kind === "save" ? ofGitsMaking(step, files) : files,
      writes: recorder.claimantOf(call).writes,
    };
    const withLoss = isEmpty(whole) ? whole : { ...whole, lost: lostWork(whole, recorder) };
    finished = { ...withLoss, doubt: doubtOf(withLoss) };
    return finished;
  });
  return id && finished ? { id, step: finished } : undefined;
}

/** The step of `rtk save -- git ...` may end long after the command. Git only ever makes a file clean or removes it. */
function ofGitsMaking({ git }: Step, files: Step["files"]): Step["files"] {
  const staged = git.flatMap(({ index }) => index.map(({ name }) => `/${name}`));
  return files.filter(({ path, before, after }) => {
    const isMadeClean = after.kind === "file" && after.isInGit;
    const wasUncommitted = before.kind === "file" && !before.isInGit;
    return (
      isMadeClean ||
      wasUncommitted ||
      !exists(after) ||
      before.role === "git" ||
      staged.some((name) => path.endsWith(name))
    );
  });
}

/** Deletes a call's record. Of its held files, those that its step needs stay, and count towards the quota. */
export function release({ history, head }: Recorder, call: RecordedCall, step: Step | undefined): void {
  deleteCall(call);
  if (call.record.named.entries.length === 0) return;
  const kept = step?.files.flatMap(({ before }) => (before.kind === "file" && before.held ? before : [])) ?? [];
  releaseHeld(history.folder, call.token, kept);
  head.bytes += kept.reduce((sum, { size }) => sum + size, 0);
}
