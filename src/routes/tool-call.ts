import type { HookContext } from "../../protocols/protocol.ts";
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

/** Without an id from the agent, a call is known by what it runs. */
const keysOf = ({ sessionId, subagent, id, command, paths }: ToolCall, agent: string): CallKeys => ({
  session: sessionKey(agent, sessionId, subagent),
  call: id ? keyOf(id) : keyOf(command, ...paths),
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
    return (await import("./checkpoint.ts")).beginToolCall(call, keys, line, context);
  // The session has gone on, so its earlier call is over, though the agent may never say so.
  for (const earlier of listCalls().filter(({ open, session }) => open && session === keys.session)) {
    (await import("../undo/end.ts")).endUnreported(earlier, { sessionWentOn: true });
  }
  return undefined;
}

/** Makes a step of what changed during a call. */
export async function afterToolCall(call: ToolCall, agent: string): Promise<void> {
  if (!isWatched()) return;
  const keys = keysOf(call, agent);
  noteReportedEnd(keys.session);
  const begun = listCalls().filter(({ session, call }) => session === keys.session && call === keys.call);
  // In each project the newest, since one that was refused may have been tried again.
  for (const stored of new Map(begun.map((stored) => [stored.folder, stored])).values()) {
    await import("../undo/end.ts").then(({ endReported }) => endReported(stored)).catch(swallow("taking a checkpoint"));
  }
}

/** For an agent that marks the start of a turn, but not the calls that belong to it. */
export const beforeTurn = (agent: string, sessionId: string | undefined): void =>
  notePrompt(sessionKey(agent, sessionId));
