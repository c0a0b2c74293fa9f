// Written by `rtk init --agent opencode`, which also replaces and removes it.
// opencode has no hooks that read stdin, so this plugin hands each prompt, and each call that may change files, to rtk.
import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

// `rtk init` fills in these three.
const ID = "rtk";
const PROGRAMS = ["rtk"];
const READERS = ["read"];
const INSTRUCTIONS = fileURLToPath(new URL("../RTK.md", import.meta.url));

type CallInput = { tool: string; sessionID: string; callID: string; args?: CallArguments };
type CallArguments = { command?: string };
type CallResult = { output: string | undefined; metadata?: { status?: string } };
type TextPart = { type: string; text?: string; synthetic?: boolean };
type Reply = { deny?: string; command?: string; output?: string; notice?: string };

// With a user's and a project's copy both loaded, only the first acts.
const SEEN = Symbol.for("rtk.seen");
const seen: WeakSet<object> = Reflect.get(globalThis, SEEN) ?? new WeakSet();
Reflect.set(globalThis, SEEN, seen);
const isFirst = (object: object): boolean => !seen.has(object) && !!seen.add(object);
const findRtk = (): string | null | undefined => PROGRAMS.map((program) => Bun.which(program)).find(Boolean);

/** Anything thrown would block the command, so every failure is an empty reply. */
async function callRtk(payload: object): Promise<Reply> {
  const rtk = findRtk();
  if (!rtk) return {};
  return new Promise<string>((resolve) => {
    const limits = { timeout: 60_000, maxBuffer: 1 << 26 };
    const child = execFile(rtk, ["hook", "opencode"], limits, (_error, stdout) => resolve(stdout));
    child.stdin?.on("error", () => {}).end(JSON.stringify(payload));
  })
    .then((text) => JSON.parse(text) ?? {})
    .catch(() => ({}));
}

async function before(directory: string, input: CallInput, args: CallArguments): Promise<void> {
  if (READERS.includes(input.tool)) return;
  const { deny, command } = await callRtk({ directory, input, output: { args } });
  if (deny) throw new Error(deny);
  if (command) args.command = command;
}

/** Gives the text for the model. */
async function after(directory: string, input: CallInput, result: CallResult): Promise<string | undefined> {
  if (READERS.includes(input.tool)) return result.output;
  const { output = result.output, notice } = await callRtk({ directory, input, output: result });
  return notice ? `${output}\n${notice}` : output;
}

const sessions = new Set<string>();

/** A session's first prompt stands for its start. */
async function prompted(cwd: string, session_id: string, prompt: string): Promise<void> {
  if (!sessions.has(session_id)) await callRtk({ hook_event_name: "SessionStart", session_id, cwd });
  sessions.add(session_id);
  await callRtk({ hook_event_name: "UserPromptSubmit", session_id, cwd, prompt });
}

type Rules = string | Record<string, string>;
type OpencodeConfig = { instructions?: string[]; permission?: string | Record<string, Rules> };

/**
 * Where the user is asked about every command, reading back an output needs no prompt. A redirection still does.
 * The last rule that matches wins, so the user's other rules come after these.
 */
function approveRecall(config: OpencodeConfig): void {
  const permission: Record<string, Rules> | undefined =
    typeof config.permission === "string" ? { "*": config.permission } : config.permission;
  const bash = permission?.bash ?? permission?.["*"];
  const rules: Record<string, string> = typeof bash === "string" ? { "*": bash } : (bash ?? {});
  const [first = "*"] = Object.keys(rules);
  if ((rules["*"] ?? permission?.["*"]) !== "ask" || ("*" in rules && first !== "*")) return;
  const recall = { "rtk recall *": "allow", "rtk recall *>*": "ask", "rtk recall *<*": "ask" };
  config.permission = { ...permission, bash: { "*": "ask", ...recall, ...rules } };
}

/** opencode 1 calls this. */
const server = async ({ directory }: { directory: string }): Promise<object> => ({
  config: async (config: OpencodeConfig) => {
    if (!findRtk() || !isFirst(config)) return;
    if (existsSync(INSTRUCTIONS)) config.instructions = [...(config.instructions ?? []), INSTRUCTIONS];
    approveRecall(config);
  },
  "chat.message": async ({ sessionID }: { sessionID: string }, output: { parts: TextPart[] }) => {
    const typed = output.parts.filter(({ type, synthetic }) => type === "text" && !synthetic);
    if (isFirst(output)) await prompted(directory, sessionID, typed.map(({ text }) => text).join("\n"));
  },
  "tool.execute.before": async (input: CallInput, output: { args: CallArguments }) => {
    if (isFirst(output)) await before(directory, input, output.args);
  },
  "tool.execute.after": async (input: CallInput, output: CallResult | undefined) => {
    if (!output || !isFirst(output)) return;
    const text = await after(directory, input, output);
    // An MCP tool's result has no `output`.
    if (text !== undefined) output.output = text;
  },
});

type Hooks<Events> = {
  hook<Name extends keyof Events>(name: Name, handle: (event: Events[Name]) => unknown): Promise<unknown>;
};
type Execution = {
  tool: string;
  sessionID: string;
  id: string;
  input: CallArguments;
  result?: { content?: unknown; metadata?: CallResult["metadata"] };
};
type Permission = { action: string; resource: string; effect: string };
type Evaluation = { action: string; effect: string; resources: string[]; agent: string; source?: { id: string } };

/** The part of opencode 2's interface that the plugin uses. */
interface Host {
  location: { directory: string };
  tool?: Partial<Hooks<{ "execute.before": Execution; "execute.after": Execution }>>;
  session: Hooks<{ context: { system: TextPart[] }; prompt: { sessionID: string; prompt: { text: string } } }>;
  permission: Hooks<{ evaluate: Evaluation }>;
  agent: { get(query: { agentID: string }): Promise<{ data?: { permissions?: Permission[] } }> };
}

const inputOf = ({ tool, sessionID, id }: Execution): CallInput => ({
  tool: tool === "shell" ? "bash" : tool,
  sessionID,
  callID: id,
});

const mayNameRecall = ({ action, resource, effect }: Permission): boolean =>
  effect === "ask" && /^(shell|\*)$/.test(action) && /^([*?].|r[t*?])/.test(resource);

/** opencode 2 calls this. Its calls reach rtk in the shape of opencode 1's. */
async function setup({ location, tool, session, permission, agent }: Host): Promise<void> {
  // opencode 1 calls it too, with less.
  if (!tool?.hook) return;
  const recalls = new Set<string | undefined>();
  await tool.hook("execute.before", async (call) => {
    if (isFirst(call)) await before(location.directory, inputOf(call), call.input);
    if (/^rtk recall [^<>]*$/.test(call.input?.command ?? "")) recalls.add(call.id);
  });
  await tool.hook("execute.after", async (call) => {
    if (!isFirst(call)) return;
    const { content, metadata } = call.result ?? {};
    // A command that is still running has no output to compact.
    const [first, ...rest]: TextPart[] = Array.isArray(content) && metadata?.status !== "running" ? content : [];
    const input = { ...inputOf(call), args: call.input };
    const text = await after(location.directory, input, { output: first?.text, metadata });
    if (first?.type === "text" && text !== first.text)
      call.result = { ...call.result, content: [{ ...first, text }, ...rest] };
  });
  await session.hook("prompt", async (event) => {
    if (isFirst(event)) await prompted(location.directory, event.sessionID, event.prompt.text);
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
    if (rules && !rules.some(mayNameRecall)) request.effect = "allow";
  });
}

export default { id: ID, server, setup };
