import { homedir } from "node:os";
import { join } from "node:path";
import type { AgentSettings, PermissionRule } from "../src/engine/types.ts";
import { ancestors } from "../src/system/folders.ts";
import type { Environment, SettingsSource } from "./protocol.ts";
import { matchesWildcards, stringsIn } from "./rule-text.ts";

const MANAGED_FOLDER = process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";
const EFFECTS = ["deny", "ask", "allow"] as const;
/** Claude applies its Read and Edit rules to the paths that these commands name. */
const TOUCHES_FILES = /^(cat|head|tail|tee|[ef]?grep|rg|ls|find|tree|diff|git (.* )?(diff|show|log|grep|blame))( |$)/s;
const DEFINITION = /^[ \t]*(?:eval \$')?(?:function +([\w.+-]+)|([\w.+-]+) *\(\)|alias (?:-- )?([\w.+-]+)=(.*))/gm;

export const claudeFolder = (env: Environment): string => env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");

export function claudeSettingsSources(cwd: string, env: Environment): SettingsSource[] {
  const projects = new Set([...ancestors(cwd), env.CLAUDE_PROJECT_DIR ?? cwd]);
  const settings = [
    join(claudeFolder(env), "settings.json"),
    join(MANAGED_FOLDER, "managed-settings.json"),
    ...[...projects].flatMap((folder) => [`${folder}/.claude/settings.json`, `${folder}/.claude/settings.local.json`]),
  ];
  const startupFiles = env.SHELL?.endsWith("zsh") ? [".zshrc"] : [".bashrc", ".bash_aliases"];
  return [
    ...settings.map((path) => ({ path, read: readRules })),
    { path: join(MANAGED_FOLDER, "managed-settings.d"), glob: "*.json", read: readRules },
    // Claude snapshots the user's functions during its first command; until then only the start-up files tell.
    { path: join(claudeFolder(env), "shell-snapshots"), glob: "*.sh", newestOnly: true, read: readFunctions },
    ...startupFiles.map((name) => ({ path: join(homedir(), name), read: readFunctions })),
  ];
}

function readRules(text: string): Partial<AgentSettings> {
  const permissions = text.trim() ? JSON.parse(text).permissions : undefined;
  return {
    rules: EFFECTS.flatMap((effect) => stringsIn(permissions?.[effect]).flatMap((rule) => toRule(effect, rule))),
  };
}

function toRule(effect: PermissionRule["effect"], text: string): PermissionRule[] {
  const [, tool = "", pattern = "*"] = /^([^(]*)(?:\((.*)\))?$/s.exec(text.trim()) ?? [];
  if (tool === "Bash" || tool === "*") {
    const prefix = pattern.trim().replace(/[: ]\*$/, "");
    return [{ effect, text, mayMatch: (command) => matchesWildcards(`${prefix}*`, command) }];
  }
  const guardsFiles = effect !== "allow" && ["Read", "Edit", "Write", "Grep", "Glob"].includes(tool);
  return guardsFiles ? [{ effect, text, mayMatch: (command) => TOUCHES_FILES.test(command) }] : [];
}

function readFunctions(text: string): Partial<AgentSettings> {
  const functions = [...text.matchAll(DEFINITION)].flatMap(([, keyword, plain, alias, value = ""]) => {
    // `alias ls='ls --color=auto'` comes with most systems, and changes nothing off a terminal.
    const onlyColours = value.replace(/^['"]| --color=(auto|tty)['"]$/g, "") === alias;
    return onlyColours ? [] : [keyword ?? plain ?? alias ?? ""];
  });
  return { functions };
}
