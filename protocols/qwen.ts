import { join, resolve } from "node:path";
import { ancestors, homeFolder } from "../src/system/folders.ts";
import type { AgentSettings, PermissionRule } from "./decision.ts";
import { parseLifecycle } from "./lifecycle.ts";
import { parseMilestone } from "./milestone.ts";
import { fieldsOf, readPayload, textOf } from "./payload.ts";
import { denialOrQuestion, systemMessage } from "./pre-tool-use.ts";
import type { Environment, HookEvent, Protocol, SettingsSource } from "./protocol.ts";
import { fileRule, parseLenient, prefixRule, splitRule, stringsIn } from "./rule-text.ts";
import { parseToolCall, type ToolCall, type Tools } from "./tool-call.ts";

const SYSTEM_FOLDER = process.platform === "darwin" ? "/Library/Application Support/QwenCode" : "/etc/qwen-code";
const SHELL_TOOL = /^(Bash|Shell|ShellTool|run_shell_command)$/;
const FILE_TOOL = /^(read|edit|write|grep|glob|search|find|list)/i;

export const qwenFolder = (env: Environment): string => env.QWEN_HOME || join(homeFolder(), ".qwen");

export const QWEN_TOOLS: Tools = {
  shells: ["run_shell_command", "monitor"],
  monitors: ["monitor"],
  writers: ["write_file", "edit", "notebook_edit"],
  readers: [
    ...["read_file", "list_directory", "glob", "grep_search", "lsp", "web_fetch", "web_search", "read_mcp_resource"],
    ...["agent", "workflow", "list_agents", "send_message", "skill", "tool_search", "ask_user_question"],
    ...["todo_write", "get_goal", "update_goal", "enter_plan_mode", "exit_plan_mode"],
  ],
};
const MOVED_TO_BACKGROUND = /^Foreground command ".*" promoted to background/s;

export const qwen: Protocol = {
  capabilities: {
    program: "qwen",
    leastVersion: "0.24.4",
    route: "none",
    // Its documentation has `updatedInput`, but its code never reads it.
    canRewrite: false,
    canDeny: true,
    canAsk: true,
    sessionVariable: "QWEN_CODE_SESSION_ID",
    instructions: { file: "QWEN.md", loads: "block" },
    lifecycle: { sessionStart: "SessionStart", turnEnd: "Stop", beforeCompaction: "PreCompact" },
    headless: {
      fresh: (prompt) => [`--prompt=${prompt}`],
      resume: (sessionId, prompt) => [`--resume=${sessionId}`, `--prompt=${prompt}`],
      unattended: {
        harmlessOptions:
          /^(--approval-mode=(?!plan)|(-[cdimopry]|--(continue|debug|model|prompt(-interactive)?|resume|session-id|yolo|(in|out)put-format|max-old-space-size|expose-gc))=)/,
        options: (mode) => [`--approval-mode=${mode === "plan" ? mode : "default"}`],
      },
    },
    transcripts: (env) => ({ folder: join(qwenFolder(env), "projects"), glob: "*/chats/*.jsonl" }),
    // A longer output is saved to a file, of which the model gets both ends.
    shownLength: (length) => (length > 30_000 ? 4000 : length),
  },
  parse,
  toolCall,
  answerCall: denialOrQuestion,
  milestone: (json) => parseMilestone(json),
  tellUser: systemMessage,
  settingsSources,
};

function toolCall(json: unknown): ToolCall | undefined {
  const call = parseToolCall(json, QWEN_TOOLS);
  if (!call) return undefined;
  const { action, name } = fieldsOf(call.input);
  const removesWorktree = call.tool === "exit_worktree" && action === "remove" && typeof name === "string";
  const result = textOf(fieldsOf(fieldsOf(json).tool_response).llmContent) ?? "";
  return {
    ...call,
    startedIn: call.cwd,
    removes: removesWorktree ? [join(call.cwd ?? "", ".qwen/worktrees", name)] : [],
    inBackground: call.inBackground || MOVED_TO_BACKGROUND.test(result),
  };
}

function parse(json: unknown): HookEvent | undefined {
  const payload = readPayload(json);
  if (!payload) return undefined;
  const { hook_event_name: event, session_id: sessionId, tool_input: input } = payload;
  if (event !== "PreToolUse") return parseLifecycle(json, qwen.capabilities.lifecycle);
  if (!QWEN_TOOLS.shells.includes(payload.tool_name ?? "") || !input) return undefined;
  return {
    kind: "before-command",
    sessionId,
    cwd: typeof input.directory === "string" ? resolve(payload.cwd ?? "", input.directory) : payload.cwd,
    command: input.command,
    handsOff: payload.tool_name === "monitor" ? "it runs in the background" : undefined,
    answer: denialOrQuestion,
  };
}

function settingsSources(cwd: string, env: Environment): SettingsSource[] {
  const folders = [qwenFolder(env), SYSTEM_FOLDER, ...ancestors(cwd).map((folder) => join(folder, ".qwen"))];
  const paths = new Set([
    ...folders.map((folder) => join(folder, "settings.json")),
    join(SYSTEM_FOLDER, "system-defaults.json"),
    ...stringsIn([env.QWEN_CODE_SYSTEM_SETTINGS_PATH, env.QWEN_CODE_SYSTEM_DEFAULTS_PATH]),
  ]);
  return [...paths].map((path) => ({ path, read: readRules }));
}

/** Allow rules are left out: Qwen has asked its question by the time the hook runs. */
async function readRules(text: string): Promise<Partial<AgentSettings>> {
  const { permissions, tools } = await parseLenient(text);
  const denied = stringsIn([permissions?.deny, tools?.exclude].flat());
  return { rules: [...toRules("deny", denied), ...toRules("ask", stringsIn(permissions?.ask))] };
}

function toRules(effect: PermissionRule["effect"], entries: string[]): PermissionRule[] {
  return entries.flatMap((text) => {
    const { tool, pattern } = splitRule(text);
    // A rule on the whole shell holds for `rtk` too.
    if (SHELL_TOOL.test(tool)) return pattern === "*" ? [] : [prefixRule(effect, text, pattern)];
    if (/^web_?fetch/i.test(tool)) return ["curl", "wget"].map((program) => prefixRule(effect, text, program));
    return FILE_TOOL.test(tool) ? [fileRule(effect, text)] : [];
  });
}
