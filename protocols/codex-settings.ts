import { basename, join } from "node:path";
import { ancestors, homeFolder } from "../src/system/folders.ts";
import type { AgentSettings, PermissionRule } from "./decision.ts";
import type { Environment, SettingsSource } from "./protocol.ts";
import { stringsIn } from "./rule-text.ts";
import { startupFiles } from "./shell-startup.ts";

const SYSTEM_FOLDER = "/etc/codex";
const STRING_OR_COMMENT = /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*/g;
/** A call whose pattern is a plain list, in text whose strings have been replaced by their numbers. */
const PLAIN_PATTERN = /^\s*\((?:[^()]*?\bpattern\s*=)?\s*(\[(?:[\d\s,]|\[[\d\s,]*\])*\])\s*[,)]/;
const SHELL = /^(ba|z)?sh$/;

export const codexFolder = (env: Environment): string => env.CODEX_HOME || join(homeFolder(), ".codex");

export function codexSettingsSources(cwd: string, env: Environment): SettingsSource[] {
  const folders = new Set([codexFolder(env), SYSTEM_FOLDER, ...ancestors(cwd).map((folder) => join(folder, ".codex"))]);
  return [
    ...[...folders].map((folder) => ({ path: join(folder, "rules"), glob: "*.rules", read: readRules })),
    { path: join(SYSTEM_FOLDER, "requirements.toml"), read: readRequirements },
    ...startupFiles(env),
  ];
}

/** A rules file is a Starlark program. rtk reads the patterns that are written out, and gives up on a computed one. */
function readRules(text: string): Partial<AgentSettings> {
  const strings: string[] = [];
  const code = text.replace(STRING_OR_COMMENT, (token) => (token[0] === "#" ? "" : `${strings.push(token) - 1}`));
  const stringAt = (index: unknown): string => unquote(strings[Number(index)] ?? "");
  const rules = code
    .split(/\bprefix_rule\b/)
    .slice(1)
    .map((call) => {
      const list = PLAIN_PATTERN.exec(call)?.[1];
      if (!list) throw new Error("a pattern is computed");
      const pattern: unknown[] = JSON.parse(list.replace(/,\s*\]/g, "]"));
      const decision = /\bdecision\s*=\s*(\d+)/.exec(call)?.[1];
      return toRule(
        decision ? stringAt(decision) : "allow",
        pattern.map((word) => [word].flat().map(stringAt)),
      );
    });
  return { rules };
}

/** Stops at the first escape: a shorter word only matches more. */
const unquote = (literal: string): string => literal.replace(/^("""|'''|["'])(.*)\1$/s, "$2").split("\\")[0] ?? "";

async function readRequirements(text: string): Promise<Partial<AgentSettings>> {
  type Entry = { decision: string; pattern: { token?: string; any_of?: string[] }[] };
  const { rules } = (await import("smol-toml")).parse(text) as { rules?: { prefix_rules?: Entry[] } };
  return {
    rules: (rules?.prefix_rules ?? []).map(({ decision, pattern }) =>
      toRule(
        decision,
        pattern.map(({ token, any_of }) => stringsIn(token ?? any_of)),
      ),
    ),
  };
}

/** `pattern` holds the alternatives for each word. */
function toRule(decision: string, pattern: string[][]): PermissionRule {
  const [programs = [], ...args] = pattern;
  const words = [[...programs, ...programs.map((program) => basename(program))], ...args];
  // A line that Codex cannot split into commands is judged as `bash -lc LINE`.
  const aboutLine = programs.some((program) => SHELL.test(basename(program))) && (args[0]?.some(isScriptFlag) ?? true);
  return {
    effect: decision === "allow" ? "allow" : decision === "prompt" ? "ask" : "deny",
    text: pattern.map((choices) => choices.join("|")).join(" "),
    mayMatch: (command) => startsWith(command, words) || (aboutLine && startsWith(command, args.slice(1))),
  };
}

const isScriptFlag = (word: string): boolean => /^-l?c$/.test(word);

function startsWith(command: string, [choices, ...rest]: string[][]): boolean {
  const follows = (word: string): boolean => startsWith(command.slice(word.length).replace(/^\S*\s*/, ""), rest);
  return !choices || choices.some((word) => command.startsWith(word) && follows(word));
}
