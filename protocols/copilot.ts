import { join } from "node:path";
import * as z from "zod/mini";
import { homeFolder } from "../src/system/folders.ts";
import type { Decision } from "./decision.ts";
import { parseLifecycle } from "./lifecycle.ts";
import { parseMilestone } from "./milestone.ts";
import { fieldsOf, textOf } from "./payload.ts";
import type { AfterCommand, Answer, Environment, HookEvent, Protocol } from "./protocol.ts";
import { UNSEEN_RULE } from "./rule-text.ts";
import { madeId, readToolInput, type ToolCall, type Tools } from "./tool-call.ts";

const text = z.optional(z.string());
const Result = z.looseObject({ textResultForLlm: z.string() });
/** The dialect of hooks registered in camel case. It does not name the event. */
const Payload = z.object({
  sessionId: text,
  cwd: text,
  toolName: z.literal("bash"),
  toolArgs: z.unknown(),
  toolResult: z.optional(Result),
});
const Args = z.looseObject({ command: z.string() });

/** The only place where the model learns the exit code. A command that is still running has another trailer. */
const TRAILER = /\n<shellId: [^\n]* completed with exit code (\d+)>$/;
const STILL_RUNNING = /^<command .*(is still running|background)/m;
/** A longer output is saved to a file, and both the hook and the model get a short preview. */
const LONGEST_OUTPUT = 20 * 1024;

export const copilotFolder = (env: Environment): string => env.COPILOT_HOME || join(homeFolder(), ".copilot");

export const COPILOT_TOOLS: Tools = {
  shells: ["bash", "powershell"],
  writers: ["create", "edit", "apply_patch"],
  readers: [
    ...["view", "grep", "rg", "glob", "web_fetch", "fetch_copilot_cli_documentation", "read_bash", "list_bash"],
    ...["task", "read_agent", "write_agent", "list_agents", "skill", "ask_user", "report_intent"],
    // These two reach only Copilot's own database of sessions.
    ...["sql", "session_store_sql"],
  ],
};

export const copilot: Protocol = {
  capabilities: {
    program: "copilot",
    leastVersion: "1.0.102",
    route: "after",
    canRewrite: true,
    canDeny: true,
    sessionVariable: "COPILOT_AGENT_SESSION_ID",
    instructions: { file: "rtk.instructions.md", loads: "own-file" },
    // Registered under these names, the events come in Claude's format.
    lifecycle: { sessionStart: "SessionStart", turnEnd: "Stop", beforeCompaction: "PreCompact" },
    headless: {
      fresh: (prompt) => [`--prompt=${prompt}`],
      resume: (sessionId, prompt) => [`--resume=${sessionId}`, `--prompt=${prompt}`],
      // Never unattended: its hooks do not get the variables that choose the model's provider or keep it offline.
    },
    transcripts: (env) => ({ folder: join(copilotFolder(env), "session-state"), glob: "*/events.jsonl" }),
    shownLength: (length) => (length > LONGEST_OUTPUT ? 900 : length),
  },
  parse,
  toolCall,
  answerCall: (decision) => answer(decision, {}),
  milestone: (json) => parseMilestone(json),
  builtInRules: [UNSEEN_RULE],
  settingsSources: () => [],
};

function toolCall(json: unknown): ToolCall | undefined {
  const { sessionId, cwd, toolName, toolArgs, toolResult } = fieldsOf(json);
  const args = typeof toolArgs === "string" && toolArgs.startsWith("{") ? JSON.parse(toolArgs) : toolArgs;
  const input = readToolInput(toolName, args, COPILOT_TOOLS);
  if (!input) return undefined;
  // Only an MCP tool has a hyphen in its name, after the server's.
  const [, server, name] = /^(.+?)-(.+)$/.exec(input.tool) ?? [];
  const ending = textOf(fieldsOf(toolResult).textResultForLlm)?.slice(-2000) ?? "";
  const runsOn = STILL_RUNNING.test(ending) && !TRAILER.test(ending);
  return {
    ...input,
    id: madeId(input),
    sessionId: textOf(sessionId),
    cwd: textOf(cwd),
    hasEnded: toolResult !== undefined,
    mcp: server && name ? { server, name } : undefined,
    inBackground: input.kind === "shell" && (args.mode === "async" || runsOn),
  };
}

function parse(json: unknown): HookEvent | undefined {
  const payload = Payload.safeParse(json).data;
  if (!payload) return parseSessionEvent(json);
  const { sessionId, cwd, toolArgs, toolResult } = payload;
  // Older versions send the arguments as JSON text.
  const args = Args.safeParse(typeof toolArgs === "string" ? JSON.parse(toolArgs) : toolArgs).data;
  if (!args) return undefined;
  const call = { sessionId, cwd, command: args.command };
  if (!toolResult) return { kind: "before-command", ...call, answer: (decision) => answer(decision, args) };
  const result = parseResult(toolResult);
  return result && { kind: "after-command", ...call, ...result, withNotice };
}

const withNotice = (notice: string, compacted: Answer | undefined): Answer => ({
  json: { ...compacted?.json, additionalContext: notice },
});

function parseSessionEvent(json: unknown): HookEvent | undefined {
  const event = parseLifecycle(json, copilot.capabilities.lifecycle);
  if (event?.kind !== "session-start") return event;
  return { ...event, withContext: (additionalContext) => ({ json: { additionalContext } }) };
}

/** Never `allow`: it overrides even the user's deny rules. Nor `ask`, which also comes before those rules. */
function answer(decision: Decision, args: object): Answer | undefined {
  if (decision.action === "pass") return undefined;
  if (decision.action === "rewrite") return { json: { modifiedArgs: { ...args, command: decision.command } } };
  return { json: { permissionDecision: "deny", permissionDecisionReason: decision.reason } };
}

function parseResult(result: z.infer<typeof Result>): Pick<AfterCommand, "output" | "exit" | "answer"> | undefined {
  const whole = result.textResultForLlm;
  const [trailer, exit] = TRAILER.exec(whole.slice(-200)) ?? [];
  if (!trailer || whole.startsWith("Output too large to read at once")) return undefined;
  return {
    output: whole.slice(0, 1 - trailer.length),
    exit: Number(exit),
    answer: (compacted) => ({
      json: { modifiedResult: { ...result, textResultForLlm: compacted.replace(/\n$/, "") + trailer } },
    }),
  };
}
