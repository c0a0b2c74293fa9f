import { deleteCall, moveCall, type StoredCall } from "../../store/calls.ts";
import { HOUR_MS } from "../../store/retention.ts";
import { reportsEnds } from "../../store/sessions.ts";
import { ifWhole } from "../../store/steps.ts";
import { fromStored } from "../../store/stored-paths.ts";
import { entryAt } from "../disk.ts";
import { isUntouched } from "../entry.ts";
import { complete, finish, release, withCall } from "./end.ts";
import { deletesWork, type RecordedCall, type Recorder } from "./recorder.ts";

// Calls whose end the agent has not reported: refused, interrupted, in the background, or with no post-tool hook.

/** Of the calls that were passed without the agent's word, so many are kept in case it still comes. */
const MOST_PASSED_CALLS = 40;

/** Whether it may have changed something since the latest checkpoint. */
export const awaitsCheckpoint = ({ stage, record }: RecordedCall): boolean =>
  stage === "open" || stage === "overdue" || (stage === "passed" && !!record.inBackground);

export interface Passing {
  /** The same session or subagent has made another call, or got another prompt. */
  callerWentOn: boolean;
}

/** After a checkpoint, ends an open call with no word from the agent. Lets go of one whose word will no longer come. */
export function passCall(recorder: Recorder, call: RecordedCall, passing: Passing): void {
  if (call.stage === "overdue") reviseOpenCall(recorder, call, passing);
  else if (call.stage === "open") {
    reviseOpenCall(recorder, call, passing);
    moveCall(call, "passed");
  } else if (call.stage === "passed" && Date.now() - call.record.time > HOUR_MS) letGo(recorder, call);
  const passed = call.stage === "open" ? recorder.calls().filter(({ stage }) => stage === "passed") : [];
  for (const old of passed.slice(0, -MOST_PASSED_CALLS)) letGo(recorder, old);
}

export function letGo(recorder: Recorder, call: RecordedCall): void {
  const logged = recorder.stepOf(call);
  release(recorder, call, logged && ifWhole(logged));
}

/** Brings the step of a call that has no reported end up to date. */
export function reviseOpenCall(recorder: Recorder, call: RecordedCall, { callerWentOn }: Passing): void {
  const { origin, named, inBackground } = call.record;
  if (call.stage === "overdue" && !inBackground) {
    complete(recorder, call, "late");
    return;
  }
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
    const mayHaveChanged = awaitsCheckpoint(call);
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
    let isTaken = false;
    for (const call of calls.filter((call) => call.stage !== "ended" && !call.record.inBackground)) {
      const logged = recorder.stepOf(call);
      const step = logged && ifWhole(logged);
      // A post-tool hook that was killed leaves the same trace as a refusal.
      if (!isTaken && call.record.checkpoint !== "none" && awaitsCheckpoint(call)) isTaken = recorder.checkpoint();
      if (step || awaitsCheckpoint(call)) reviseOpenCall(recorder, call, { callerWentOn: true });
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
function wasTouchedSince(recorder: Recorder, call: RecordedCall): boolean {
  const logged = recorder.stepOf(call);
  return !!(logged && ifWhole(logged))?.files.some(({ path, after }) => {
    const now = after.kind === "file" && !after.role && entryAt(path);
    return now && now.kind === "file" && after.kind === "file" && !isUntouched({ ...after, journals: undefined }, now);
  });
}
