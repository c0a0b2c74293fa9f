import { join } from "node:path";
import { ancestors, homeFolder } from "../src/system/folders.ts";
import { matchesWildcards } from "../src/system/wildcards.ts";
import type { AgentSettings, PermissionRule } from "./decision.ts";
import { fieldsOf } from "./payload.ts";
import type { Environment, SettingsSource } from "./protocol.ts";
import { otherHooksIn, stringsIn } from "./rule-text.ts";

export const SYSTEM_FOLDER =
  process.platform === "darwin" ? "/Library/Application Support/GeminiCli" : "/etc/gemini-cli";
const SHELL_TOOL = /^(?:run_shell_command|ShellTool)(?:\((.*)\))?$/s;
const READ_TOOL = /^(read_file|ReadFileTool)$/;

export const geminiFolder = (env: Environment): string => join(env.GEMINI_CLI_HOME || homeFolder(), ".gemini");

export function geminiSettingsSources(cwd: string, env: Environment): SettingsSource[] {
  const projects = [...ancestors(cwd), env.GEMINI_PROJECT_DIR ?? cwd].map((folder) => join(folder, ".gemini"));
  const folders = [...new Set([geminiFolder(env), SYSTEM_FOLDER, ...projects])];
  const extensions = join(geminiFolder(env), "extensions");
  const systemFiles = [
    join(SYSTEM_FOLDER, "system-defaults.json"),
    ...stringsIn([env.GEMINI_CLI_SYSTEM_SETTINGS_PATH, env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH]),
  ];
  return [
    ...[...folders.map((folder) => join(folder, "settings.json")), ...systemFiles].map((path) => ({
      path,
      read: readSettings,
    })),
    ...folders.map((folder) => ({ path: join(folder, "policies"), glob: "*.toml", read: readPolicy })),
    ...folders.map((folder) => ({ path: join(folder, "agents"), glob: "*.md", read: readSubagent })),
    { path: extensions, glob: "*/policies/*.toml", read: readPolicy },
    { path: extensions, glob: "*/agents/*.md", read: readSubagent },
    { path: extensions, glob: "*/hooks/hooks.json", read: readSettings },
  ];
}

async function readSettings(text: string): Promise<Partial<AgentSettings>> {
  const { stripComments } = await import("jsonc-parser");
  const {
    tools = {},
    hooks,
    agents,
    policyPaths,
    adminPolicyPaths,
  } = text.trim() ? JSON.parse(stripComments(text)) : {};
  if (stringsIn([policyPaths, adminPolicyPaths].flat()).length > 0) throw new Error("it names further policy files");
  const restricted = stringsIn([tools.exclude, tools.confirmationRequired].flat());
  const toRules = (effect: PermissionRule["effect"], entries: string[]): PermissionRule[] =>
    entries.flatMap((entry) => {
      const match = SHELL_TOOL.exec(entry);
      return match ? [{ effect, text: entry, mayMatch: (command: string) => command.startsWith(match[1] ?? "") }] : [];
    });
  const readIsMissing = tools.core !== undefined && !stringsIn(tools.core).some((entry) => READ_TOOL.test(entry));
  return {
    rules: [...toRules("deny", restricted), ...toRules("allow", stringsIn([tools.core, tools.allowed].flat()))],
    blocksAfterRoute: readIsMissing || restricted.some((entry) => READ_TOOL.test(entry)),
    limitsSubagents: Object.values(fieldsOf(agents?.overrides)).some((changes) =>
      lacksReadTool(fieldsOf(changes).tools),
    ),
    otherHooks: [...otherHooksIn(hooks?.BeforeTool, "before"), ...otherHooksIn(hooks?.AfterTool, "after")],
  };
}

/** A subagent with no list of tools has them all. */
const lacksReadTool = (tools: unknown): boolean =>
  tools !== undefined && !stringsIn(tools).some((tool) => tool === "*" || tool === "read_file");

/** Its tools stand in YAML front matter, as a block or in brackets. */
function readSubagent(text: string): Partial<AgentSettings> {
  const [, frontMatter = ""] = text.replace(/\r|#.*/g, "").split(/^---\s*$/m);
  const list = /^["']?tools["']? *:(.*(?:\n(?![\w"']).*)*)/m.exec(frontMatter)?.[1];
  return { limitsSubagents: lacksReadTool(list?.split(/[^\w*]+/)) };
}

async function readPolicy(text: string): Promise<Partial<AgentSettings>> {
  const entries = ((await import("smol-toml")).parse(text).rule ?? []) as Record<string, unknown>[];
  const about = (tool: string): Record<string, unknown>[] =>
    entries.filter(
      ({ toolName = "*", mcpName }) => !mcpName && stringsIn(toolName).some((name) => matchesWildcards(name, tool)),
    );
  return {
    rules: about("run_shell_command").map(toRule),
    blocksAfterRoute: about("read_file").some((entry) => entry.decision !== "allow"),
  };
}

function toRule({ decision, commandPrefix, commandRegex, argsPattern }: Record<string, unknown>): PermissionRule {
  const prefixes = stringsIn(commandPrefix);
  // Gemini runs both kinds of pattern over the JSON of the call's arguments.
  const source = typeof commandRegex === "string" ? `"command":"${commandRegex.replace(/^\^/, "")}` : argsPattern;
  const pattern = typeof source === "string" ? new RegExp(source.replace(/\$$/, "")) : undefined;
  const matchesPattern = (command: string): boolean => pattern?.test(JSON.stringify({ command })) ?? true;
  return {
    effect: decision === "allow" || decision === "deny" ? decision : "ask",
    text: prefixes.join(", ") || String(source ?? "run_shell_command"),
    mayMatch: (command) =>
      prefixes.length > 0 ? prefixes.some((prefix) => command.startsWith(prefix)) : matchesPattern(command),
  };
}
