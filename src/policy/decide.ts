import type { Decision } from "../../protocols/decision.ts";
import { MAX_COMMAND_LENGTH, MAX_NESTING, parseScript } from "../command/parse.ts";
import { looksLikePowerShell } from "../command/powershell.ts";
import type { ParseProblem } from "../command/script.ts";
import { splice } from "../command/splice.ts";
import { withBackups } from "./backups.ts";
import { guarded } from "./guard.ts";
import type { Request } from "./request.ts";
import { spellOutRtk, takeRtkOff } from "./typed-rtk.ts";
import { wrapCommands } from "./wrap.ts";

const PROBLEMS: Record<ParseProblem, string> = {
  syntax: "it does not parse as bash",
  "too-long": `it is longer than ${MAX_COMMAND_LENGTH} characters`,
  "too-deep": `it nests deeper than ${MAX_NESTING} levels`,
};

const RETYPE = "Here rtk would hide the command from a permission rule, or alter a pipe or file. Run this instead:";

/** What to do with a command before it runs. No I/O, and no knowledge of any agent. */
export const decide = (request: Request): Promise<Decision> => guarded(request, decideAllowed);

async function decideAllowed(request: Request): Promise<Decision> {
  const typed = parseScript(request.command);
  if (typeof typed === "string") return { action: "pass", reason: PROBLEMS[typed], rulings: [] };
  if (looksLikePowerShell(request.command, typed)) return { action: "pass", reason: "it is PowerShell", rulings: [] };

  const removals = await takeRtkOff(typed, request);
  const line = splice(request.command, removals);
  if (removals.length > 0 && !request.canRewrite) return { action: "deny", reason: `${RETYPE} ${line}`, rulings: [] };
  const script = removals.length > 0 ? parseScript(line) : typed;
  if (typeof script === "string") return { action: "pass", reason: PROBLEMS[script], rulings: [] };

  const { edits, rulings, reason } = await wrapCommands(line, script, request);
  const command = splice(line, [...edits, ...(await spellOutRtk(line, script, request))]);
  const decision: Decision =
    command === request.command ? { action: "pass", reason, rulings } : { action: "rewrite", command, rulings };
  const backedUp = withBackups(decision, typed, request);
  const mayStartJob = typed.commands.some(({ words }) => words.some(({ value }) => value === "bg"));
  return mayStartJob ? (await import("./background.ts")).exposeJobs(backedUp, request) : backedUp;
}
