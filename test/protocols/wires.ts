import * as z from "zod";
import { recorded } from "../support/hooks.ts";

// Each agent's side of its hook, written apart from the adapters. The schemas are strict, so an answer with any other
// key, or with an approval that the agent would act on, fails to parse. Payloads named `documented` were not recorded.

const only = z.strictObject;
const reason = z.string().min(1);
const input = z.looseObject({ command: z.string() });
const envelope = (fields) => only({ hookSpecificOutput: only({ hookEventName: z.literal("PreToolUse"), ...fields }) });
const denial = { permissionDecision: z.literal("deny"), permissionDecisionReason: reason };

const question = { ...denial, permissionDecision: z.literal("ask") };
const claudeQuestion = envelope(question).transform((answer) => answer.hookSpecificOutput.permissionDecisionReason);

const claudeShaped = {
  args: (payload) => payload.tool_input,
  otherTool: (payload) => ({ ...payload, tool_name: "Read" }),
  denial: envelope(denial).transform((answer) => answer.hookSpecificOutput.permissionDecisionReason),
};

/** `denyPush` is a file in which the user forbids `git push`; absent where rtk must assume such a rule. */
export const WIRES = {
  claude: {
    ...claudeShaped,
    before: "claude.PreToolUse",
    question: claudeQuestion,
    rewrite: envelope({ updatedInput: input }).transform((answer) => answer.hookSpecificOutput.updatedInput),
    denyPush: ["~/.claude/settings.json", '{"permissions":{"deny":["Bash(git push:*)"]}}'],
  },
  gemini: {
    ...claudeShaped,
    before: "gemini.BeforeTool",
    rewrite: only({
      decision: z.literal("allow"),
      hookSpecificOutput: only({ tool_input: input }),
      updated_input: input,
    }).transform((answer) => answer.hookSpecificOutput.tool_input),
    denial: only({ decision: z.literal("deny"), reason }).transform((answer) => answer.reason),
    denyPush: ["~/.gemini/settings.json", '{"tools":{"exclude":["run_shell_command(git push)"]}}'],
  },
  codex: {
    ...claudeShaped,
    before: "codex.PreToolUse",
    rewrite: envelope({ permissionDecision: z.literal("allow"), updatedInput: only(input.shape) }).transform(
      (answer) => answer.hookSpecificOutput.updatedInput,
    ),
    denyPush: ["~/.codex/rules/mine.rules", 'prefix_rule(pattern=["git", "push"], decision="forbidden")'],
  },
  opencode: {
    before: "opencode.tool.execute.before",
    args: (payload) => payload.output.args,
    otherTool: (payload) => ({ ...payload, input: { ...payload.input, tool: "read" } }),
    // The plugin sets this one field.
    rewrite: only(input.shape).transform(({ command }) => ({ command, description: "probe" })),
    denial: only({ deny: reason }).transform((answer) => answer.deny),
    after(box, command, output) {
      const payload = recorded(box, "opencode.tool.execute.after");
      payload.input.args.command = command;
      return { ...payload, output: { ...payload.output, output, metadata: { output, exit: 1 } } };
    },
    result: only({ output: z.string() }).transform((answer) => answer.output),
  },
  copilot: {
    before: "copilot.preToolUse",
    args: (payload) => payload.toolArgs,
    otherTool: (payload) => ({ ...payload, toolName: "view" }),
    rewrite: only({ modifiedArgs: input }).transform((answer) => answer.modifiedArgs),
    denial: only(denial).transform((answer) => answer.permissionDecisionReason),
    after(box, command, output) {
      const payload = recorded(box, "copilot.postToolUse");
      payload.toolArgs.command = command;
      payload.toolResult.textResultForLlm = `${output}<shellId: 0 completed with exit code 1>`;
      return payload;
    },
    result: only({
      modifiedResult: only({ resultType: z.literal("success"), textResultForLlm: z.string().endsWith("exit code 1>") }),
    }).transform((answer) => answer.modifiedResult.textResultForLlm.replace(/<shellId.*$/, "")),
  },
  qwen: {
    ...claudeShaped,
    before: "qwen.PreToolUse",
    question: claudeQuestion,
    otherTool: (payload) => ({ ...payload, tool_name: "read_file" }),
    denyPush: ["~/.qwen/settings.json", '// mine\n{"permissions":{"deny":["Bash(git push *)"]}}'],
  },
  cursor: {
    ...claudeShaped,
    before: "cursor.preToolUse.documented",
    rewrite: only({ updated_input: input }).transform((answer) => answer.updated_input),
    denial: only({ permission: z.literal("deny"), user_message: reason, agent_message: reason }).transform(
      (answer) => answer.user_message,
    ),
    denyPush: [".cursor/cli.json", '{"permissions":{"deny":["Shell(git:push*)"]}}'],
  },
  devin: {
    ...claudeShaped,
    before: "devin.PreToolUse.documented",
    rewrite: envelope({ updatedInput: input }).transform((answer) => answer.hookSpecificOutput.updatedInput),
    denial: only({ decision: z.literal("block"), reason }).transform((answer) => answer.reason),
    denyPush: [".devin/config.json", '// ours\n{"permissions":{"deny":["Exec(git push)"]}}'],
  },
};

/** The agent's pre-tool payload for a command. */
export function beforePayload(box, agent, command) {
  const wire = WIRES[agent];
  const payload = recorded(box, wire.before);
  wire.args(payload).command = command;
  return payload;
}

/** What the agent makes of its hook's answer: the command that it `runs`, or why that is `asked` about or `denied`. */
export function outcomeIn(box, agent, command, options = {}) {
  const wire = WIRES[agent];
  const payload = beforePayload(box, agent, command);
  const { status, stdout, stderr } = box.rtk(["hook", agent], { input: JSON.stringify(payload), ...options });
  if (status !== 0 || stderr) throw new Error(`the hook ended with ${status}: ${stderr}`);
  if (["", "{}\n"].includes(stdout)) return { runs: command };
  const denied = wire.denial.safeParse(JSON.parse(stdout)).data;
  if (denied) return { denied };
  const asked = wire.question?.safeParse(JSON.parse(stdout)).data;
  if (asked) return { asked };
  const args = wire.rewrite.parse(JSON.parse(stdout));
  const lost = Object.keys(wire.args(payload)).filter((key) => !(key in args));
  if (lost.length > 0) throw new Error(`the rewrite lost ${lost}`);
  return { runs: args.command };
}
