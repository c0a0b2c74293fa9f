import type { Batch, Turn } from "../../protocols/milestone.ts";
import type { HookContext, SessionEvent } from "../../protocols/protocol.ts";
import type { ToolCall } from "../../protocols/tool-call.ts";
import type { Line } from "../command/line.ts";
import { builtInsAreOn } from "../policy/guard/match.ts";
import { type CallKeys, keyOf, listCalls } from "../store/calls.ts";
import { swallow } from "../store/error-log.ts";
import { notePrompt, noteReportedEnd } from "../store/sessions.ts";
import { TRIAL_VARIABLE } from "../store/stamps.ts";

// Most calls only read, so all that takes a checkpoint is loaded on demand.

const isWatched = (): boolean => builtInsAreOn(process.env) && !process.env[TRIAL_VARIABLE];

const sessionKey = (agent: string, id: string | undefined, subagent?: string): string => keyOf(agent, id, subagent);

const keysOf = ({ sessionId, subagent, id }: ToolCall, agent: string): CallKeys => ({
  session: sessionKey(agent, sessionId, subagent),
  call: keyOf(id),
});

/** Saves what a call may destroy. `line` is its command, if that is for a POSIX shell. Gives a reason to stop it. */
export async function beforeToolCall(
  call: ToolCall,
  line: Line | undefined,
  context: HookContext,
): Promise<string | undefined> {
  if (!isWatched()) return undefined;
  const keys = keysOf(call, context.agent);
  if (!line || (await import("../undo/reading.ts")).mayWrite(line))
    return (await import("./checkpoint.ts")).beginToolCall(
      call.kind === "other" ? { ...call, command: call.tool } : call,
      keys,
      line,
      context,
    );
  // The session has gone on, so its earlier call is over, though the agent may never say so.
  for (const earlier of listCalls().filter(({ open, session }) => open && session === keys.session)) {
    (await import("../undo/end.ts")).endUnreported(earlier, { sessionWentOn: true });
  }
  return undefined;
}

/** Makes a step of what changed during a call. Gives a line for the user. */
export async function afterToolCall(call: ToolCall, agent: string): Promise<string | undefined> {
  if (!isWatched()) return undefined;
  const keys = keysOf(call, agent);
  noteReportedEnd(keys.session);
  const begun = listCalls().filter(({ session, call }) => session === keys.session && call === keys.call);
  // In each project the newest, since one that was refused may have been tried again.
  for (const stored of new Map(begun.map((stored) => [stored.folder, stored])).values()) {
    await import("../undo/end.ts").then(({ endReported }) => endReported(stored)).catch(swallow("taking a checkpoint"));
  }
  return undefined;
}

/** All calls of one reply are over. Gives a line for the user. */
export async function afterBatch(_batch: Batch, _agent: string): Promise<string | undefined> {
  return undefined;
}

/** Notes a prompt for an agent whose calls do not name the one that they belong to. */
export async function beforeTurn(agent: string, { sessionId, promptId }: Turn): Promise<void> {
  if (!promptId) notePrompt(sessionKey(agent, sessionId));
}

export async function atSessionStart(_agent: string, _session: SessionEvent): Promise<void> {}
