import { join, resolve } from "node:path";
import { ancestors, homeFolder } from "../src/system/folders.ts";
import { type AgentSettings, type Decision, type PermissionRule, stopsCommand } from "./decision.ts";
import { type Milestone, parseMilestone } from "./milestone.ts";
import { readPayload, textOf } from "./payload.ts";
import { preToolUse } from "./pre-tool-use.ts";
import type { Answer, Environment, HookEvent, Protocol, SettingsSource } from "./protocol.ts";
import { fileRule, parseLenient, prefixRule, splitRule, stringsIn } from "./rule-text.ts";
import { startupFiles } from "./shell-startup.ts";
import { parseToolCall, type ToolCall, type Tools } from "./tool-call.ts";

export const DEVIN_TOOLS: Tools = {
  shells: ["exec"],
  writers: ["write", "edit"],
  readers: ["read", "grep", "glob"],
};
const EFFECTS = ["deny", "ask", "allow"] as const;

export const devinFolder = (env: Environment): string =>
  join((process.platform === "win32" && env.APPDATA) || join(homeFolder(), ".config"), "devin");

/** Devin CLI and Devin Desktop's local agent, from their documentation and users' reports; never run against Devin. */
export const devin: Protocol = {
  capabilities: {
    program: "devin",
    route: "rewrite",
    canRewrite: true,
    canDeny: true,
    // The editor may start its hooks with another PATH than its commands.
    ownPath: true,
    instructions: { file: "AGENTS.md", loads: "block" },
    lifecycle: {},
  },
  parse,
  toolCall,
  answerCall: (decision) => answer(decision, {}),
  milestone,
  settingsSources,
};

function toolCall(json: unknown, env: Environment): ToolCall | undefined {
  const call = parseToolCall(json, DEVIN_TOOLS);
  return call && { ...call, cwd: call.cwd ?? env.DEVIN_PROJECT_DIR, startedIn: env.DEVIN_PROJECT_DIR };
}

function milestone(json: unknown, env: Environment): Milestone | undefined {
  const found = parseMilestone(json);
  return found && { ...found, cwd: found.cwd ?? env.DEVIN_PROJECT_DIR };
}

function parse(json: unknown, env: Environment): HookEvent | undefined {
  const payload = readPayload(json);
  const input = payload?.tool_input;
  if (payload?.hook_event_name !== "PreToolUse" || payload.tool_name !== "exec" || !input) return undefined;
  return {
    kind: "before-command",
    sessionId: payload.session_id,
    cwd: resolve(payload.cwd ?? env.DEVIN_PROJECT_DIR ?? "", textOf(input.workdir) ?? ""),
    command: input.command,
    answer: (decision) => answer(decision, input),
  };
}

/** Never `approve`: that would skip the user's approval. */
function answer(decision: Decision, input: object): Answer | undefined {
  if (decision.action === "pass") return undefined;
  if (stopsCommand(decision)) return { json: { decision: "block", reason: decision.reason } };
  return preToolUse({ updatedInput: { ...input, command: decision.command } });
}

function settingsSources(cwd: string, env: Environment): SettingsSource[] {
  const projects = ancestors(cwd).flatMap((folder) =>
    ["config.json", "config.local.json"].map((name) => join(folder, ".devin", name)),
  );
  const paths = [join(devinFolder(env), "config.json"), ...projects];
  return [...paths.map((path) => ({ path, read: readRules })), ...startupFiles(env)];
}

async function readRules(text: string): Promise<Partial<AgentSettings>> {
  const { permissions } = await parseLenient(text);
  return {
    rules: EFFECTS.flatMap((effect) => stringsIn(permissions?.[effect]).flatMap((rule) => toRule(effect, rule))),
  };
}

function toRule(effect: PermissionRule["effect"], text: string): PermissionRule[] {
  const { tool, pattern } = splitRule(text);
  if (/^exec$/i.test(tool)) return [prefixRule(effect, text, pattern)];
  return effect !== "allow" && /^(read|write|edit|grep|glob)$/i.test(tool) ? [fileRule(effect, text)] : [];
}
