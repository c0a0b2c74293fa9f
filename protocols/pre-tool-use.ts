import type { Decision } from "./decision.ts";
import { fieldsOf } from "./payload.ts";
import type { Answer } from "./protocol.ts";

// The wire format that Claude Code began, and that Codex and Qwen Code share.

export const preToolUse = (fields: object): Answer => ({
  json: { hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } },
});

export const denial = (reason: string): Answer =>
  preToolUse({ permissionDecision: "deny", permissionDecisionReason: reason });

export const question = (reason: string, fields: object = {}): Answer =>
  preToolUse({ permissionDecision: "ask", permissionDecisionReason: reason, ...fields });

export const systemMessage = (text: string): Answer => ({ json: { systemMessage: text } });

/** `answer`, with the text of `message` for the user after its own. */
export function withMessage(answer: Answer | undefined, message: Answer | undefined): Answer | undefined {
  if (!answer || !message) return answer ?? message;
  const texts = [answer, message].flatMap(({ json }) => fieldsOf(json).systemMessage ?? []);
  return { ...answer, json: { ...answer.json, systemMessage: texts.join("\n") } };
}

/** For an agent that can ask. */
export function denialOrQuestion(decision: Decision): Answer | undefined {
  if (decision.action === "ask") return question(decision.reason);
  return decision.action === "deny" ? denial(decision.reason) : undefined;
}
