import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { homeFolder } from "../src/system/folders.ts";
import { type Decision, stopsCommand } from "./decision.ts";
import { parseMilestone } from "./milestone.ts";
import { fieldsOf, textOf } from "./payload.ts";
import type { Answer, HookEvent, Protocol } from "./protocol.ts";
import { UNSEEN_RULE } from "./rule-text.ts";
import { madeId, readToolInput, type ToolCall, type Tools } from "./tool-call.ts";

const Args = z.optional(z.object({ command: z.string(), workdir: z.optional(z.string()) }));
/** The two arguments of opencode's `tool.execute.before` or `tool.execute.after`, as rtk's plugin passes them on. */
const Payload = z.object({
  directory: z.optional(z.string()),
  input: z.object({ tool: z.literal("bash"), sessionID: z.optional(z.string()), args: Args }),
  output: z.object({
    args: Args,
    output: z.optional(z.string()),
    metadata: z.optional(z.object({ exit: z.optional(z.nullable(z.number())) })),
  }),
});

export const OPENCODE_TOOLS: Tools = {
  shells: ["bash"],
  writers: ["write", "edit", "multiedit", "patch", "apply_patch"],
  readers: [
    ...["read", "list", "glob", "grep", "lsp", "webfetch", "websearch", "codesearch"],
    ...["task", "subagent", "skill", "question", "todowrite", "todoread", "invalid"],
    // Its code reaches files only through tools, whose calls come to the hook.
    "execute",
  ],
};

export const opencode: Protocol = {
  capabilities: {
    program: "opencode",
    leastVersion: "1.19.5",
    route: "after",
    canRewrite: true,
    canDeny: true,
    instructions: { file: "RTK.md", loads: "setting" },
    lifecycle: {},
    headless: {
      fresh: (prompt) => ["run", "--", prompt],
      resume: (sessionId, prompt) => ["run", `--session=${sessionId}`, "--", prompt],
    },
    transcripts: (env) => ({
      folder: join(env.XDG_DATA_HOME || join(homeFolder(), ".local/share"), "opencode"),
      glob: "opencode.db",
    }),
    // It also keeps no more than the last 2,000 lines.
    shownLength: (length) => Math.min(length, 50 * 1024),
  },
  parse,
  toolCall,
  answerCall: answer,
  // The plugin sends these in Claude's format.
  milestone: (json) => parseMilestone(json),
  builtInRules: [UNSEEN_RULE],
  settingsSources: () => [],
};

function toolCall(json: unknown): ToolCall | undefined {
  const { directory, input, output } = fieldsOf(json);
  const [{ tool, sessionID, callID, args: earlierArgs }, { args, metadata }] = [fieldsOf(input), fieldsOf(output)];
  const read = readToolInput(tool, args ?? earlierArgs, OPENCODE_TOOLS);
  return (
    read && {
      ...read,
      cwd: textOf(directory),
      startedIn: textOf(directory),
      sessionId: textOf(sessionID),
      id: textOf(callID) || madeId(read),
      hasEnded: args === undefined,
      inBackground: read.inBackground || fieldsOf(metadata).status === "running",
    }
  );
}

function parse(json: unknown): HookEvent | undefined {
  const { directory, input, output } = Payload.safeParse(json).data ?? {};
  const args = output?.args ?? input?.args;
  // A call that ended with no text has nothing to compact.
  if (!input || !output || !args || (!output.args && output.output === undefined)) return undefined;
  const cwd = args.workdir ? resolve(directory ?? "", args.workdir) : directory;
  const call = { sessionId: input.sessionID, cwd, command: args.command };
  if (output.output === undefined) return { kind: "before-command", ...call, answer };
  return {
    kind: "after-command",
    ...call,
    output: output.output,
    exit: output.metadata?.exit ?? undefined,
    answer: (compacted) => ({ json: { output: compacted } }),
    withNotice: (notice, compacted) => ({ json: { ...compacted?.json, notice } }),
  };
}

function answer(decision: Decision): Answer | undefined {
  if (decision.action === "pass") return undefined;
  return { json: stopsCommand(decision) ? { deny: decision.reason } : { command: decision.command } };
}
