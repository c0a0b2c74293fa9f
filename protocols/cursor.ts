import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { ancestors, homeFolder } from "../src/system/folders.ts";
import type { AgentSettings, Decision, PermissionRule } from "./decision.ts";
import { type Milestone, type MilestoneEvents, parseMilestone } from "./milestone.ts";
import { fieldsOf } from "./payload.ts";
import type { Answer, Environment, HookEvent, Protocol, SettingsSource } from "./protocol.ts";
import { fileRule, parseLenient, prefixRule, splitRule, stringsIn } from "./rule-text.ts";
import { startupFiles } from "./shell-startup.ts";
import { parseToolCall, type ToolCall, type ToolEvents, type Tools } from "./tool-call.ts";

const text = z.optional(z.string());
const Payload = z.object({
  hook_event_name: z.literal("preToolUse"),
  conversation_id: text,
  cwd: text,
  workspace_roots: z.optional(z.array(z.string())),
  tool_name: z.literal("Shell"),
  tool_input: z.looseObject({ command: z.string() }),
});

export const cursorFolder = (): string => join(homeFolder(), ".cursor");

export const CURSOR_EVENTS: ToolEvents = { before: "preToolUse", after: ["postToolUse", "postToolUseFailure"] };
export const CURSOR_MILESTONES: MilestoneEvents = { sessionStart: "sessionStart", prompt: "beforeSubmitPrompt" };
export const CURSOR_TOOLS: Tools = {
  shells: ["Shell"],
  writers: ["Write", "Delete"],
  readers: ["Read", "Grep", "Glob", "List", "ReadLints", "WebFetch", "WebSearch", "Task", "TodoWrite"],
};

/** From Cursor's documentation; never run against Cursor itself. */
export const cursor: Protocol = {
  capabilities: {
    program: "cursor-agent",
    route: "rewrite",
    canRewrite: true,
    canDeny: true,
    // The editor starts its hooks with its own PATH, and commands in a terminal.
    ownPath: true,
    // Some versions block every command after an empty answer.
    idleAnswer: {},
    instructions: { file: "rtk.mdc", loads: "own-file" },
    lifecycle: {},
    transcripts: () => ({ folder: join(cursorFolder(), "projects"), glob: "*/agent-transcripts/**/*.jsonl" }),
  },
  parse,
  toolCall,
  answerCall: (decision) => answer(decision, {}),
  milestone,
  settingsSources,
};

const rootOf = (json: unknown): string | undefined => stringsIn(fieldsOf(json).workspace_roots)[0];

function toolCall(json: unknown): ToolCall | undefined {
  const call = parseToolCall(json, CURSOR_TOOLS, CURSOR_EVENTS);
  const name = /^MCP:(.+)/.exec(call?.tool ?? "")?.[1];
  const mcp = name ? { server: "", name } : undefined;
  return call && { ...call, mcp, cwd: call.cwd || rootOf(json), startedIn: rootOf(json) };
}

function milestone(json: unknown): Milestone | undefined {
  const found = parseMilestone(json, CURSOR_MILESTONES);
  return found && { ...found, cwd: found.cwd || rootOf(json) };
}

function parse(json: unknown): HookEvent | undefined {
  const payload = Payload.safeParse(json).data;
  if (!payload) return undefined;
  const input = payload.tool_input;
  // A user's hook runs in ~/.cursor, and any of these may be empty.
  const folders = stringsIn([payload.workspace_roots?.[0], payload.cwd, input.working_directory, input.cwd]);
  return {
    kind: "before-command",
    sessionId: payload.conversation_id,
    cwd: resolve(...folders),
    command: input.command,
    answer: (decision) => answer(decision, input),
  };
}

/** Never `allow`: nothing says that it leaves the user's approval in place. */
function answer(decision: Decision, input: object): Answer | undefined {
  if (decision.action === "pass") return undefined;
  if (decision.action === "rewrite") return { json: { updated_input: { ...input, command: decision.command } } };
  return { json: { permission: "deny", user_message: decision.reason, agent_message: decision.reason } };
}

function settingsSources(cwd: string, env: Environment): SettingsSource[] {
  const projects = ancestors(cwd).map((folder) => join(folder, ".cursor"));
  const paths = new Set([
    join(env.CURSOR_CONFIG_DIR || cursorFolder(), "cli-config.json"),
    ...[cursorFolder(), ...projects].map((folder) => join(folder, "permissions.json")),
    ...projects.map((folder) => join(folder, "cli.json")),
  ]);
  return [...[...paths].map((path) => ({ path, read: readRules })), ...startupFiles(env)];
}

async function readRules(text: string): Promise<Partial<AgentSettings>> {
  const { permissions, terminalAllowlist } = await parseLenient(text);
  const entries = (["deny", "allow"] as const).flatMap((effect) =>
    stringsIn(permissions?.[effect]).flatMap((entry) => toRule(effect, entry)),
  );
  return { rules: [...entries, ...stringsIn(terminalAllowlist).map((entry) => shellRule("allow", entry, entry))] };
}

function toRule(effect: PermissionRule["effect"], text: string): PermissionRule[] {
  const { tool, pattern } = splitRule(text);
  if (tool === "Shell") return [shellRule(effect, text, pattern)];
  return effect === "deny" && ["Read", "Write"].includes(tool) ? [fileRule(effect, text)] : [];
}

/** A colon parts the program from a pattern for its arguments. */
const shellRule = (effect: PermissionRule["effect"], text: string, pattern: string): PermissionRule =>
  prefixRule(effect, text, pattern.replace(/^([^\s:]+):/, "$1 "));
