import type { RegisteredHook } from "./core/installer.ts";

export const PLUGIN_HEADER = "// Written by `rtk init --agent opencode`, which also replaces and removes it.";

/** opencode has no hooks that read stdin, so this plugin hands each shell call to the command `hook`. */
export const pluginSource = (hook: string): string => `${PLUGIN_HEADER}
import { exec } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const HOOK = ${JSON.stringify(hook)};
const INSTRUCTIONS = fileURLToPath(new URL("../RTK.md", import.meta.url));

// With a user's and a project's copy both loaded, only the first acts.
const seen = (globalThis[Symbol.for("rtk.seen")] ??= new WeakSet());
const isFirst = (object) => !seen.has(object) && seen.add(object);

// Anything thrown would block the command, so every failure is an empty answer.
async function ask(directory, input, output) {
  if (input.tool !== "bash" || !isFirst(output)) return {};
  return new Promise((resolve) => {
    const child = exec(HOOK, { timeout: 60_000, maxBuffer: 1 << 26 }, (_error, stdout) => resolve(stdout));
    child.stdin.on("error", () => {}).end(JSON.stringify({ directory, input, output }));
  })
    .then((text) => JSON.parse(text) ?? {})
    .catch(() => ({}));
}

// Where the user is asked about every command, reading back an output needs no prompt. A redirection still does.
// The last rule that matches wins, so the user's other rules come after these.
function approveRecall(config) {
  const permission = typeof config.permission === "string" ? { "*": config.permission } : config.permission;
  const bash = permission?.bash ?? permission?.["*"];
  const rules = typeof bash === "string" ? { "*": bash } : (bash ?? {});
  const [first = "*"] = Object.keys(rules);
  if ((rules["*"] ?? permission?.["*"]) !== "ask" || ("*" in rules && first !== "*")) return;
  const recall = { "rtk recall *": "allow", "rtk recall *>*": "ask", "rtk recall *<*": "ask" };
  config.permission = { ...permission, bash: { "*": "ask", ...recall, ...rules } };
}

export const Rtk = async ({ directory }) => ({
  config: async (config) => {
    if (!isFirst(config)) return;
    if (existsSync(INSTRUCTIONS)) config.instructions = [...(config.instructions ?? []), INSTRUCTIONS];
    approveRecall(config);
  },
  "tool.execute.before": async (input, output) => {
    const { deny, command } = await ask(directory, input, output);
    if (deny) throw new Error(deny);
    if (command) output.args.command = command;
  },
  "tool.execute.after": async (input, output) => {
    const answer = await ask(directory, input, output);
    if (answer.output !== undefined) output.output = answer.output;
    if (answer.notice) output.output += "\\n" + answer.notice;
  },
});
`;

export function hooksInPlugin(source: string): RegisteredHook[] {
  const literal = /^const HOOK = (".*");\r?$/m.exec(source)?.[1];
  return literal ? [{ name: "tool.execute.before", command: JSON.parse(literal) }] : [];
}
