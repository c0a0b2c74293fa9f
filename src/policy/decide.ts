import type { Decision } from "../../protocols/decision.ts";
import type { LineProblem } from "../command/line.ts";
import { MAX_COMMAND_LENGTH } from "../command/read.ts";
import { splice } from "../command/splice.ts";
import { MAX_NESTING } from "../command/trace/tracer.ts";
import { guarded } from "./guard.ts";
import type { PendingCommand } from "./pending.ts";
import { withText } from "./pending.ts";
import { spellOutRtk, takeRtkOff } from "./typed-rtk.ts";
import { wrapCommands } from "./wrap.ts";

const PROBLEMS: Record<LineProblem, string> = {
  syntax: "it does not parse as bash",
  powershell: "it is PowerShell",
  "too-long": `it is longer than ${MAX_COMMAND_LENGTH} characters`,
  "too-deep": `it nests deeper than ${MAX_NESTING} levels`,
};

const RETYPE = "Here rtk would hide the command from a permission rule, or alter a pipe or file. Run this instead:";

/** What to do with a command before it runs. No I/O, and no knowledge of any agent. */
export const decide = (pending: PendingCommand): Promise<Decision> => guarded(pending, decideAllowed);

async function decideAllowed(typed: PendingCommand): Promise<Decision> {
  if (typed.line.problem) return { action: "pass", reason: PROBLEMS[typed.line.problem], rulings: [] };
  const pending = withText(typed, splice(typed.line.text, await takeRtkOff(typed)));
  const { line } = pending;
  if (pending !== typed && !typed.canRewrite) return { action: "deny", reason: `${RETYPE} ${line.text}`, rulings: [] };
  if (line.problem) return { action: "pass", reason: PROBLEMS[line.problem], rulings: [] };

  const { edits, rulings, reason } = await wrapCommands(pending);
  const command = splice(line.text, [...edits, ...(await spellOutRtk(pending))]);
  const decision: Decision =
    command === typed.line.text ? { action: "pass", reason, rulings } : { action: "rewrite", command, rulings };
  const mayStartJob = line.commands.some(({ words }) => words.some(({ value }) => value === "bg"));
  return mayStartJob ? (await import("./jobs.ts")).exposeJobs(decision, typed) : decision;
}
