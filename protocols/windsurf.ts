import { join } from "node:path";
import * as z from "zod/mini";
import { homeFolder } from "../src/system/folders.ts";
import { type AgentSettings, stopsCommand } from "./decision.ts";
import type { Environment, HookEvent, Protocol, SettingsSource } from "./protocol.ts";
import { parseLenient, prefixRule, stringsIn } from "./rule-text.ts";
import type { ToolCall } from "./tool-call.ts";

const Payload = z.object({
  agent_action_name: z.literal("pre_run_command"),
  trajectory_id: z.optional(z.string()),
  tool_info: z.object({ command_line: z.string(), cwd: z.optional(z.string()) }),
});

/** The status with which a hook stops a command. */
const BLOCK = 2;

/** Windsurf's Cascade, from its documentation; never run against Windsurf itself. */
export const windsurf: Protocol = {
  capabilities: {
    program: "windsurf",
    route: "none",
    canRewrite: false,
    canDeny: true,
    instructions: { file: "global_rules.md", loads: "block" },
    lifecycle: {},
  },
  parse,
  toolCall,
  settingsSources,
};

function toolCall(json: unknown): ToolCall | undefined {
  const payload = Payload.safeParse(json).data;
  if (!payload) return undefined;
  const { command_line: command, cwd } = payload.tool_info;
  return {
    kind: "shell",
    id: command,
    input: {},
    removes: [],
    tool: "run_command",
    command,
    paths: [],
    cwd,
    sessionId: payload.trajectory_id,
    hasEnded: false,
    inBackground: false,
  };
}

function parse(json: unknown): HookEvent | undefined {
  const payload = Payload.safeParse(json).data;
  if (!payload) return undefined;
  return {
    kind: "before-command",
    sessionId: payload.trajectory_id,
    cwd: payload.tool_info.cwd,
    command: payload.tool_info.command_line,
    answer: (decision) => (stopsCommand(decision) ? { failure: { text: decision.reason, status: BLOCK } } : undefined),
  };
}

function settingsSources(_cwd: string, env: Environment): SettingsSource[] {
  const usual = process.platform === "darwin" ? "Library/Application Support" : ".config";
  return [
    { path: join(env.XDG_CONFIG_HOME || join(homeFolder(), usual), "Windsurf/User/settings.json"), read: readRules },
  ];
}

/** Cascade asks before it runs a command on its deny list. */
async function readRules(text: string): Promise<Partial<AgentSettings>> {
  const entries = stringsIn((await parseLenient(text))["windsurf.cascadeCommandsDenyList"]);
  return { rules: entries.map((entry) => prefixRule("ask", entry, entry)) };
}
