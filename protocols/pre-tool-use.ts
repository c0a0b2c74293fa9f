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
