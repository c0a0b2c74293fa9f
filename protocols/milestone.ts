import { fieldsOf, textOf } from "./payload.ts";
import type { SessionEvent } from "./protocol.ts";
import { promptIdIn, sessionIdIn } from "./tool-call.ts";

/** A moment of a session that undo marks. Features hear of sessions through `lifecycle.ts` instead. */
export type Milestone =
  ({ kind: "session-start" } & SessionEvent) | ({ kind: "prompt" } & Turn) | ({ kind: "batch-end" } & Batch);

/** The user has sent a prompt. */
export interface Turn extends SessionEvent {
  /** As in `ToolCall.prompt`. */
  promptId?: string | undefined;
  text?: string | undefined;
}

/** All calls of one reply are over, the refused ones too, and so are the user's own hooks on them. */
export interface Batch extends SessionEvent {
  subagent: string | undefined;
  calls: { id: string }[];
}

/** The agent's name for each of these events that it has. */
export interface MilestoneEvents {
  sessionStart: string;
  prompt: string;
  batchEnd?: string;
}

export const USUAL_MILESTONES: MilestoneEvents = { sessionStart: "SessionStart", prompt: "UserPromptSubmit" };

/** In the format that Claude began and other agents took over. */
export function parseMilestone(json: unknown, names: MilestoneEvents = USUAL_MILESTONES): Milestone | undefined {
  const fields = fieldsOf(json);
  const session = { sessionId: sessionIdIn(fields), cwd: textOf(fields.cwd) };
  switch (fields.hook_event_name ?? "") {
    case names.sessionStart:
      return { kind: "session-start", ...session };
    case names.prompt: {
      const text = textOf(fields.submitted_prompt ?? fields.prompt);
      return isFromAgent(text) ? undefined : { kind: "prompt", ...session, promptId: promptIdIn(fields), text };
    }
    case names.batchEnd: {
      const ids = [fields.tool_calls].flat().flatMap((call) => textOf(fieldsOf(call).tool_use_id) ?? []);
      return { kind: "batch-end", ...session, subagent: textOf(fields.agent_id), calls: ids.map((id) => ({ id })) };
    }
    default:
      return undefined;
  }
}

/** Qwen reports an empty prompt after every tool result, and a background task's end also arrives as a prompt. */
const isFromAgent = (text: string | undefined): boolean =>
  text === "" || /^<(task-|system_)notification>/.test(text ?? "");
