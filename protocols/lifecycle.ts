import type { Lifecycle } from "./capabilities.ts";
import { fieldsOf, readPayload, textOf } from "./payload.ts";
import type { Answer, SessionEvent } from "./protocol.ts";

interface Moment extends SessionEvent {
  /** The file in which the agent records this conversation. */
  transcript?: string | undefined;
  /** The agent's name for its permission mode, if it tells. */
  mode?: string | undefined;
}

export interface SessionStart extends Moment {
  kind: "session-start";
  /** The agent's word for why: `startup`, `resume`, `clear` or `compact`. */
  source?: string | undefined;
  /** A script that the agent's shell runs before every command. */
  shellFile?: string | undefined;
  /** Puts text before the model. */
  withContext(text: string): Answer;
}

export interface TurnStart extends Moment, Pick<SessionStart, "withContext"> {
  kind: "turn-start";
}

export interface TurnEnd extends Moment {
  kind: "turn-end";
  /** What the model last said. */
  reply: string | undefined;
  /** `reply` holds all that it said in this turn, and not just the last part. */
  cumulative: boolean;
  /** A hook has already kept this turn going. */
  continued: boolean;
  /** Keeps the turn going, with this text as the model's next input. */
  continueWith(text: string): Answer;
}

export interface BeforeCompaction extends Moment {
  kind: "before-compaction";
  /** By a typed command, and not by the agent's own choice. */
  asked: boolean;
}

export type LifecycleEvent = SessionStart | TurnStart | TurnEnd | BeforeCompaction;

/** A session's events, in the format that Claude began and other agents took over under their own event names. */
export function parseLifecycle(json: unknown, names: Lifecycle): LifecycleEvent | undefined {
  const payload = readPayload(json);
  if (!payload) return undefined;
  const { hook_event_name: hookEventName } = payload;
  const { source, trigger, stop_hook_active, last_assistant_message, prompt_response } = fieldsOf(json);
  const moment = {
    sessionId: payload.session_id,
    cwd: payload.cwd,
    transcript: payload.transcript_path || undefined,
    mode: payload.permission_mode,
  };
  const withContext = (additionalContext: string): Answer => ({
    json: { hookSpecificOutput: { hookEventName, additionalContext } },
  });
  switch (hookEventName) {
    case names.sessionStart:
      return {
        kind: "session-start",
        ...moment,
        source: textOf(source),
        withContext,
      };
    case names.turnStart:
      return { kind: "turn-start", ...moment, withContext };
    case names.turnEnd:
      return {
        kind: "turn-end",
        ...moment,
        reply: textOf(last_assistant_message ?? prompt_response),
        cumulative: typeof prompt_response === "string",
        continued: stop_hook_active === true,
        continueWith: (reason) => ({ json: { decision: "block", reason } }),
      };
    case names.beforeCompaction:
      return { kind: "before-compaction", ...moment, asked: trigger === "manual" };
    default:
      return undefined;
  }
}
