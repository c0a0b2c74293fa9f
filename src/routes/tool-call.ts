import { AGENTS } from "../../protocols/agents.ts";
import type { Batch, Turn } from "../../protocols/milestone.ts";
import type { HookContext, SessionEvent } from "../../protocols/protocol.ts";
import type { ToolCall } from "../../protocols/tool-call.ts";
import type { Line } from "../command/line.ts";
import { builtInsAreOn } from "../policy/guard/match.ts";
import { type CallKeys, listCalls, noteCallerAtWork } from "../store/calls.ts";
import { keyOf } from "../store/location.ts";
import { hasReleasedCall } from "../store/migrate/places.ts";
import { notePrompt, noteReportedEnd, sessionKey } from "../store/sessions.ts";
import { TRIAL_VARIABLE } from "../store/stamps.ts";
import { keepDeadlines } from "../system/deadline.ts";

// What undo does at each of the hook's events. Most calls only read, so all that takes a checkpoint is loaded on demand.

function isWatched(): boolean {
  keepDeadlines();
  return builtInsAreOn(process.env) && !process.env[TRIAL_VARIABLE];
}

/** rtk may have been upgraded while a call ran. */
async function adoptReleasedCalls(): Promise<void> {
  if (!hasReleasedCall()) return;
  const { ENGINE } = await import("../undo/upkeep/upgrade.ts");
  (await import("../store/migrate/migrate.ts")).migrateOpenCalls(ENGINE);
}

const callerOf = (agent: string, sessionId: string | undefined, subagent?: string): string =>
  keyOf(agent, sessionId, subagent);

const keysOf = ({ sessionId, subagent, id }: ToolCall, agent: string): CallKeys => ({
  caller: callerOf(agent, sessionId, subagent),
  call: keyOf(id),
});

/** Saves what a call may destroy. `line` is its command, if that is for a POSIX shell. Gives a reason to stop it. */
export async function beforeToolCall(
  call: ToolCall,
  line: Line | undefined,
  context: HookContext,
): Promise<string | undefined> {
  if (!isWatched()) return undefined;
  await adoptReleasedCalls();
  const keys = keysOf(call, context.agent);
  if (!line || (await import("../undo/reading.ts")).mayWrite(line)) {
    return (await import("./checkpoint.ts")).beginToolCall(call, keys, line, context);
  }
  // The session has gone on, so its earlier call is over, though the agent may never say so.
  for (const earlier of listCalls().filter(({ stage, caller }) => stage === "open" && caller === keys.caller)) {
    (await import("../undo/calls/unreported.ts")).passAlone(earlier, { isNewPrompt: false });
  }
  return undefined;
}

/** Makes a step of what changed during a call. Gives a line for the user. */
export async function afterToolCall(call: ToolCall, agent: string): Promise<string | undefined> {
  if (!isWatched()) return undefined;
  await adoptReleasedCalls();
  const keys = keysOf(call, agent);
  noteReportedEnd(sessionKey(agent, call.sessionId));
  const own = listCalls().filter(({ caller, stage }) => caller === keys.caller && stage !== "ended");
  for (const earlier of own.filter(({ stage }) => stage === "passed")) noteCallerAtWork(earlier);
  const begun = own.filter(({ call }) => call === keys.call);
  // In each project the newest, since one that was refused may have been tried again.
  const newest = [...new Map(begun.map((stored) => [stored.folder, stored])).values()];
  return newest.length > 0 ? (await import("./call-end.ts")).endToolCall(call, newest, agent) : undefined;
}

/** All calls of one reply are over, and so are the user's own hooks on them. */
export async function afterBatch({ sessionId, subagent, calls }: Batch, agent: string): Promise<void> {
  if (!isWatched()) return;
  const [own, listed] = [callerOf(agent, sessionId, subagent), new Set(calls.map(({ id }) => keyOf(id)))];
  const stored = listCalls().filter(({ caller, call }) => caller === own && listed.has(call));
  for (const some of Map.groupBy(stored, ({ folder }) => folder).values())
    (await import("../undo/calls/unreported.ts")).endBatch(some);
}

/** The user has sent a prompt, so whatever the session had begun is over. */
export async function beforeTurn(agent: string, { sessionId, promptId, text }: Turn): Promise<void> {
  const { undoCommand } = (await AGENTS.get(agent)?.protocol())?.capabilities ?? {};
  if (!isWatched() || (undoCommand && text?.trimStart().startsWith(undoCommand))) return;
  const words = text && (await import("../undo/words.ts")).labelOf(text.trim().replace(/\s+/g, " "));
  notePrompt(sessionKey(agent, sessionId), { id: promptId ?? `${Date.now()}`, text: words });
  for (const earlier of listCalls().filter(
    ({ caller, stage }) => stage !== "ended" && caller === callerOf(agent, sessionId),
  )) {
    (await import("../undo/calls/unreported.ts")).passAlone(earlier, { isNewPrompt: true });
  }
}

export async function atSessionStart({ cwd = process.cwd() }: SessionEvent): Promise<void> {
  if (isWatched()) (await import("../undo/upkeep/schedule.ts")).copyAheadOf(cwd);
}
