import { join } from "node:path";
import { ancestors, homeFolder } from "../src/system/folders.ts";
import type { AgentSettings, PermissionRule } from "./decision.ts";
import type { Environment, SettingsSource } from "./protocol.ts";
import { fileRule, otherHooksIn, prefixRule, splitRule, stringsIn } from "./rule-text.ts";
import { readFunctions, startupFiles } from "./shell-startup.ts";

export const MANAGED_FOLDER =
  process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";
const EFFECTS = ["deny", "ask", "allow"] as const;

export const claudeFolder = (env: Environment): string => env.CLAUDE_CONFIG_DIR || join(homeFolder(), ".claude");

export function claudeSettingsSources(cwd: string, env: Environment): SettingsSource[] {
  const projects = new Set([...ancestors(cwd), env.CLAUDE_PROJECT_DIR ?? cwd]);
  const settings = [
    join(claudeFolder(env), "settings.json"),
    join(MANAGED_FOLDER, "managed-settings.json"),
    ...[...projects].flatMap((folder) => [`${folder}/.claude/settings.json`, `${folder}/.claude/settings.local.json`]),
  ];
  return [
    ...settings.map((path) => ({ path, read: readRules })),
    { path: join(MANAGED_FOLDER, "managed-settings.d"), glob: "*.json", read: readRules },
    // Claude snapshots the user's functions during its first command; until then only the start-up files tell.
    { path: join(claudeFolder(env), "shell-snapshots"), glob: "*.sh", newestOnly: true, read: readFunctions },
    ...startupFiles(env),
  ];
}

function readRules(text: string): Partial<AgentSettings> {
  const { permissions, hooks } = text.trim() ? JSON.parse(text) : {};
  return {
    otherHooks: otherHooksIn(hooks?.PostToolUse, "after"),
    rules: EFFECTS.flatMap((effect) => stringsIn(permissions?.[effect]).flatMap((rule) => toRule(effect, rule))),
  };
}

function toRule(effect: PermissionRule["effect"], text: string): PermissionRule[] {
  const { tool, pattern } = splitRule(text);
  if (tool === "Bash" || tool === "*") return [prefixRule(effect, text, pattern)];
  return effect !== "allow" && ["Read", "Edit", "Write", "Grep", "Glob"].includes(tool) ? [fileRule(effect, text)] : [];
}
