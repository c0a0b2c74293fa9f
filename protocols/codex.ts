import { join } from "node:path";
import { codexFolder, codexSettingsSources } from "./codex-settings.ts";
import { type Decision, stopsCommand } from "./decision.ts";
import { parseLifecycle } from "./lifecycle.ts";
import { parseMilestone } from "./milestone.ts";
import { readPayload } from "./payload.ts";
import { denial, preToolUse, systemMessage } from "./pre-tool-use.ts";
import type { Answer, HookEvent, Protocol } from "./protocol.ts";
import { parseToolCall, type ToolCall, type Tools } from "./tool-call.ts";

/** Codex asks before a forced `rm`, also behind sudo or in a shell's script. */
const REMOVAL = /^((sudo|bash|sh|zsh) (.*\W)?)?rm (.* )?-(\w*f|-force)/s;

export const CODEX_TOOLS: Tools = {
  shells: ["Bash"],
  writers: ["apply_patch"],
  readers: [
    ...["view_image", "web_search", "tool_search", "update_plan", "request_user_input"],
    ...["list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"],
    ...["spawn_agent", "wait_agent", "close_agent", "list_agents", "send_input", "send_message"],
  ],
};

export const codex: Protocol = {
  capabilities: {
    program: "codex",
    leastVersion: "0.177.3",
    route: "rewrite",
    canRewrite: true,
    canDeny: true,
    ownPath: true,
    sessionVariable: "CODEX_THREAD_ID",
    instructions: { file: "AGENTS.md", loads: "block" },
    lifecycle: { sessionStart: "SessionStart", turnEnd: "Stop", beforeCompaction: "PreCompact" },
    headless: {
      fresh: (prompt) => ["exec", "--", prompt],
      textOnly: (prompt) => ({
        args: ["exec", "--skip-git-repo-check", "--ephemeral", "--sandbox=read-only", "--", prompt],
      }),
      resume: (sessionId, prompt) => ["exec", "resume", "--", sessionId, prompt],
      unattended: {
        harmlessOptions: /^(-[msaC]|--(model|sandbox|ask-for-approval|cd|add-dir|last|json|dangerously-[\w-]+))=/,
        // The narrowest, since Codex does not tell its hooks which sandbox a session has.
        options: () => ["--sandbox=read-only"],
      },
    },
    transcripts: (env) => ({
      folder: join(codexFolder(env), "sessions"),
      glob: "**/rollout-*.jsonl",
      format: async () => (await import("./codex-transcript.ts")).codexTranscript,
    }),
    // The cut depends on the model. This is the one for a model that Codex does not know.
    shownLength: (length) => Math.min(length, 10_000),
  },
  parse,
  toolCall,
  answerCall: answer,
  milestone: (json) => parseMilestone(json),
  tellUser: systemMessage,
  builtInRules: [{ effect: "ask", text: "on rm that is built into Codex", mayMatch: (text) => REMOVAL.test(text) }],
  settingsSources: codexSettingsSources,
};

function toolCall(json: unknown): ToolCall | undefined {
  return parseToolCall(json, CODEX_TOOLS);
}

function parse(json: unknown): HookEvent | undefined {
  const payload = readPayload(json);
  if (!payload) return undefined;
  const { hook_event_name: event, tool_input: input } = payload;
  if (event !== "PreToolUse") return parseLifecycle(json, codex.capabilities.lifecycle);
  // On Windows, Codex's shell is PowerShell.
  if (payload.tool_name !== "Bash" || !input || process.platform === "win32") return undefined;
  return { kind: "before-command", sessionId: payload.session_id, cwd: payload.cwd, command: input.command, answer };
}

/** One unknown key voids the answer. A rewrite counts only with `allow`, which skips neither approval nor sandbox. */
function answer(decision: Decision): Answer | undefined {
  if (stopsCommand(decision)) return denial(decision.reason);
  const notice = decision.notice ? { additionalContext: decision.notice } : undefined;
  if (decision.action === "pass") return notice && preToolUse(notice);
  return preToolUse({ permissionDecision: "allow", updatedInput: { command: decision.command }, ...notice });
}
