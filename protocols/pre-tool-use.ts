import * as z from "zod/mini";
import type { Answer } from "./protocol.ts";

// The wire format that Claude Code began, and that Codex and Qwen Code share.

const text = z.optional(z.string());
export const Payload = z.object({
  hook_event_name: z.string(),
  session_id: text,
  cwd: text,
  permission_mode: text,
  tool_name: text,
  tool_input: z.optional(z.looseObject({ command: z.string() })),
});

export const preToolUse = (fields: object): Answer => ({
  json: { hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } },
});

export const denial = (reason: string): Answer =>
  preToolUse({ permissionDecision: "deny", permissionDecisionReason: reason });
