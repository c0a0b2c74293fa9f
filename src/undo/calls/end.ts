import { DEFAULT_CONFIG } from "../../config/config.ts";
import { deleteCall, moveCall, readCall, type StoredCall, writeCall } from "../../store/calls.ts";
import { findMoved, historyIn } from "../../store/histories.ts";
import type { Doubt, Step } from "../../store/history-format.ts";
import { HOUR_MS } from "../../store/retention.ts";
import { reportsEnds } from "../../store/sessions.ts";
import { ifWhole, type LoggedStep } from "../../store/steps.ts";
import { fromStored, toStored } from "../../store/stored-paths.ts";
import { statsOf } from "../../system/byte-paths.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import { entryAt } from "../disk.ts";
import { exists, isUntouched } from "../entry.ts";
import { lostWork } from "../lost-work.ts";
import { isEmpty, joined, settle } from "./attribution.ts";
import { releaseHeld } from "./held-files.ts";
import { withNamedChanges } from "./named-changes.ts";
import { type Call, deletesWork, type Recorder, record } from "./recorder.ts";

/** Of the calls that were passed without the agent's word, so many are kept in case it still comes. */
const MOST_PASSED_CALLS = 40;

export interface ReportedEnd {
  /** The agent has moved it to the background, where it runs on. */
  inBackground: boolean;
  /** What a write tool has really written, where the agent has corrected its path. */
  written: readonly DiskPath[];
  /** The project that the agent is in now. */
  standsIn(): DiskPath | undefined;
}

/** Makes a step of what changed during a call, now that the agent has reported its end. */
export function endCall(stored: StoredCall, end: ReportedEnd): { id: string; step: Step } | undefined {
  const known = historyIn(stored.folder);
  // The call may have renamed the project's folder.
  if (known && !statsOf(known.root)) {
    const named = readCall(stored)?.writes.map((path) => fromStored(path, known.root)) ?? [];
    findMoved(known, [end.standsIn() ?? [], named].flat());
  }
  return withCall(stored, (recorder, found) => {
    if (found.record.inBackground) return undefined;
    if (end.inBackground) return void writeCall(found, { ...found.record, inBackground: true });
    const { root } = recorder.history;
    const writes = [...found.record.writes, ...end.written.map((path) => toStored(path, root))];
    const call = { ...found, record: { ...found.record, writes } };
    const focus = [fromStored(call.record.origin.cwd, root)];
    // It then stays open, and the next checkpoint gives it its changes.
    if (call.record.checkpoint !== "none" && !recorder.checkpoint({ ending: call, focus })) return undefined;
    if (call.record.checkpoint === "none") recorder.nextPosition();
    claimFromOthers(recorder, call);
    const finished = finish(recorder, call, () => (call.record.checkpoint === "missed" ? "late" : undefined));
    release(recorder, call, finished?.step);
    if (finished && call.record.checkpoint !== "none") {
      const ended = { time: Date.now(), hasOtherHooks: false };
      writeCall(
        { ...call, stage: "ended" },
        { ...call.record, ended, named: { entries: [], trees: [], isDestructive: false } },
      );
    }
    return finished;
  });
}

/** Hooks of the user's run beside the one that has ended this call. */
export function noteOtherHooks(stored: StoredCall): void {
  const call: StoredCall = { ...stored, stage: "ended" };
  const ended = readCall(call);
  if (ended?.ended) writeCall(call, { ...ended, ended: { ...ended.ended, hasOtherHooks: true } });
}

/** Runs `work` under the lock of the call's history, unless another hook has dealt with the call first. */
function withCall<T>(stored: StoredCall, work: (recorder: Recorder, call: Call) => T): T | undefined {
  const history = historyIn(stored.folder);
  if (!history) return void deleteCall(stored);
  return record(history, readCall(stored)?.settings ?? DEFAULT_CONFIG.undo, (recorder) => {
    const call = recorder.calls().find(({ token }) => token === stored.token);
    return call && work(recorder, call);
  });
}

function othersSince(recorder: Recorder, call: Call): [LoggedStep, Step][] {
  return recorder.steps.after(call.record.position).flatMap((logged) => {
    const step = ifWhole(logged);
    return step && step.call !== call.token ? [[logged, step]] : [];
  });
}

function claimFromOthers(recorder: Recorder, call: Call): void {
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
function finish(
  recorder: Recorder,
  call: Call,
  doubtOf: (step: Step) => Doubt | undefined,
): { id: string; step: Step } | undefined {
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
function release({ history, head }: Recorder, call: Call, step: Step | undefined): void {
  deleteCall(call);
  if (call.record.named.entries.length === 0) return;
  const kept = step?.files.flatMap(({ before }) => (before.kind === "file" && before.held ? before : [])) ?? [];
  releaseHeld(history.folder, call.token, kept);
  head.bytes += kept.reduce((sum, { size }) => sum + size, 0);
}

export interface Passing {
  /** The same session or subagent has made another call, or got another prompt. */
  callerWentOn: boolean;
}

/** After a checkpoint, ends an open call with no word from the agent. Lets go of one whose word will no longer come. */
export function passCall(recorder: Recorder, call: Call, passing: Passing): void {
  if (call.stage === "open") {
    reviseOpenCall(recorder, call, passing);
    moveCall(call, "passed");
  } else if (call.stage === "passed" && Date.now() - call.record.time > HOUR_MS) letGo(recorder, call);
  const passed = call.stage === "open" ? recorder.calls().filter(({ stage }) => stage === "passed") : [];
  for (const old of passed.slice(0, -MOST_PASSED_CALLS)) letGo(recorder, old);
}

export function letGo(recorder: Recorder, call: Call): void {
  const logged = recorder.stepOf(call);
  release(recorder, call, logged && ifWhole(logged));
}

/** Brings the step of a call that has no reported end up to date. */
export function reviseOpenCall(recorder: Recorder, call: Call, { callerWentOn }: Passing): void {
  const { origin, named, inBackground } = call.record;
  const wouldBeReported = !inBackground && origin.session !== undefined && reportsEnds(origin.session);
  const { root } = recorder.history;
  finish(recorder, call, (step) => {
    if (!wouldBeReported)
      return call.stage === "passed" && !inBackground && !deletesWork(step) ? "unconfirmed" : "late";
    // A refusal at the prompt and an interruption look alike. What users edit meanwhile, they seldom destroy.
    const namedPaths = new Set(named.entries.map(([path]) => fromStored(path, root)));
    const destroys = deletesWork(step) || !!step.lost?.length || step.git.some(({ loses }) => loses);
    const ran = named.isDestructive ? step.files.some(({ path }) => namedPaths.has(path)) : !callerWentOn || destroys;
    return ran ? "late" : "unconfirmed";
  });
}

/** The session has gone on to a call that only reads, or to a new prompt. */
export function passAlone(stored: StoredCall, { isNewPrompt }: { isNewPrompt: boolean }): void {
  withCall(stored, (recorder, call) => {
    const mayHaveChanged = call.stage === "open" || (call.stage === "passed" && call.record.inBackground);
    if (mayHaveChanged && call.record.checkpoint !== "none") recorder.checkpoint();
    if (mayHaveChanged) reviseOpenCall(recorder, call, { callerWentOn: true });
    if (call.stage === "open") moveCall(call, "passed");
    if (isNewPrompt) letGo(recorder, call);
  });
}

/** All calls of a reply are over, and so are the user's hooks on them. Those with no end were refused. */
export function endBatch(stored: readonly StoredCall[]): void {
  const [first] = stored;
  if (!first) return;
  withCall(first, (recorder) => {
    const calls = recorder.calls().filter(({ token }) => stored.some((call) => call.token === token));
    for (const call of calls.filter((call) => call.stage !== "ended" && !call.record.inBackground)) {
      const logged = recorder.stepOf(call);
      const step = logged && ifWhole(logged);
      // A post-tool hook that was killed leaves the same trace as a refusal.
      if (call.record.checkpoint !== "none" && call.stage === "open") recorder.checkpoint();
      if (step || call.stage === "open") reviseOpenCall(recorder, call, { callerWentOn: true });
      letGo(recorder, call);
    }
    const ended = calls.filter(({ stage }) => stage === "ended");
    if (ended.some((call) => call.record.ended?.hasOtherHooks || wasTouchedSince(recorder, call))) {
      recorder.checkpoint({ batchOf: first.caller });
    }
    for (const call of ended) deleteCall(call);
  });
}

/** The hooks of an agent's plugins are in no settings that rtk reads. */
function wasTouchedSince(recorder: Recorder, call: Call): boolean {
  const logged = recorder.stepOf(call);
  return !!(logged && ifWhole(logged))?.files.some(({ path, after }) => {
    const now = after.kind === "file" && !after.role && entryAt(path);
    return now && now.kind === "file" && after.kind === "file" && !isUntouched({ ...after, journals: undefined }, now);
  });
}
