import { OPENCODE_TOOLS } from "../protocols/opencode.ts";
import { hookLine, programsOf } from "./core/hook-line.ts";
import type { InstallTarget, RegisteredHook } from "./core/installer.ts";

export const PLUGIN_HEADER = "// Written by `rtk init --agent opencode`, which also replaces and removes it.";

/** opencode has no hooks that read stdin, so this plugin hands each call that may change files to rtk. */
export const pluginSource = (target: InstallTarget): string => `${PLUGIN_HEADER}
import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const PROGRAMS = ${JSON.stringify(programsOf(target))};
const READERS = ${JSON.stringify(OPENCODE_TOOLS.readers)};
const INSTRUCTIONS = fileURLToPath(new URL("../RTK.md", import.meta.url));

// With a user's and a project's copy both loaded, only the first acts.
const seen = (globalThis[Symbol.for("rtk.seen")] ??= new WeakSet());
const isFirst = (object) => !seen.has(object) && seen.add(object);
const findRtk = () => PROGRAMS.map((program) => Bun.which(program)).find(Boolean);

// Anything thrown would block the command, so every failure is an empty answer.
async function callRtk(directory, input, output) {
  const rtk = findRtk();
  if (READERS.includes(input.tool) || !rtk) return {};
  return new Promise((resolve) => {
    const limits = { timeout: 60_000, maxBuffer: 1 << 26 };
    const child = execFile(rtk, ["hook", "opencode"], limits, (_error, stdout) => resolve(stdout));
    child.stdin.on("error", () => {}).end(JSON.stringify({ directory, input, output }));
  })
    .then((text) => JSON.parse(text) ?? {})
    .catch(() => ({}));
}

async function before(directory, input, args) {
  const { deny, command } = await callRtk(directory, input, { args });
  if (deny) throw new Error(deny);
  if (command) args.command = command;
}

// Gives the text for the model.
async function after(directory, input, result) {
  const { output = result.output, notice } = await callRtk(directory, input, result);
  return notice ? output + "\\n" + notice : output;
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

// opencode 1 calls this.
const server = async ({ directory }) => ({
  config: async (config) => {
    if (!findRtk() || !isFirst(config)) return;
    if (existsSync(INSTRUCTIONS)) config.instructions = [...(config.instructions ?? []), INSTRUCTIONS];
    approveRecall(config);
  },
  "tool.execute.before": async (input, output) => {
    if (isFirst(output)) await before(directory, input, output.args);
  },
  "tool.execute.after": async (input, output) => {
    if (output && isFirst(output)) output.output = await after(directory, input, output);
  },
});

// opencode 2 calls this. Its calls reach rtk in the shape of opencode 1's.
async function setup({ location, tool, session, permission, agent }) {
  // opencode 1 calls it too, with less.
  if (!tool?.hook) return;
  const inputOf = ({ tool, sessionID, id }) => ({ tool: tool === "shell" ? "bash" : tool, sessionID, callID: id });
  const recalls = new Set();
  await tool.hook("execute.before", async (call) => {
    if (isFirst(call)) await before(location.directory, inputOf(call), call.input);
    if (/^rtk recall [^<>]*$/.test(call.input?.command)) recalls.add(call.id);
  });
  await tool.hook("execute.after", async (call) => {
    const [first, ...rest] = Array.isArray(call.result?.content) ? call.result.content : [];
    if (call.result?.metadata?.status === "running" || !isFirst(call)) return;
    const result = { output: first?.text, metadata: call.result?.metadata };
    const text = await after(location.directory, { ...inputOf(call), args: call.input }, result);
    if (first?.type === "text" && text !== first.text) call.result = { ...call.result, content: [{ ...first, text }, ...rest] };
  });
  await session.hook("context", (request) => {
    if (findRtk() && existsSync(INSTRUCTIONS) && isFirst(request))
      request.system.push({ type: "text", text: readFileSync(INSTRUCTIONS, "utf8") });
  });
  // As in approveRecall: only a prompt that comes from the rule on every command is spared.
  await permission.hook("evaluate", async (request) => {
    const { action, effect, resources, source } = request;
    if (action !== "shell" || !recalls.delete(source?.id) || effect !== "ask") return;
    if (!resources.every((command) => command.startsWith("rtk recall "))) return;
    const rules = (await agent.get({ agentID: request.agent }).catch(() => undefined))?.data?.permissions;
    const mayNameIt = ({ action, resource, effect }) =>
      effect === "ask" && /^(shell|\\*)$/.test(action) && /^([*?].|r[t*?])/.test(resource);
    if (rules && !rules.some(mayNameIt)) request.effect = "allow";
  });
}

export default { id: "${target.project ? "rtk.project" : "rtk"}", server, setup };
`;

/** As the shell line that does what the plugin does. A plugin for opencode 1 alone holds that line itself. */
export function hooksInPlugin(source: string): RegisteredHook[] {
  const literal = /^const (?:HOOK|PROGRAMS) = (.*);\r?$/m.exec(source)?.[1];
  if (!literal) return [];
  const value: string | string[] = JSON.parse(literal);
  const [rtk = "", fallback] = [value].flat();
  const line = hookLine({ agent: "opencode" }, { rtk, fallback, project: undefined });
  return [{ name: "tool.execute.before", command: typeof value === "string" ? value : line }];
}
