import { MAX_COMMAND_LENGTH, MAX_NESTING, parseScript } from "../shell/parse.ts";
import { looksLikePowerShell } from "../shell/powershell.ts";
import type { ParseProblem } from "../shell/script.ts";
import { splice } from "../shell/splice.ts";
import { withBackups } from "./backups.ts";
import { guarded } from "./guard.ts";
import { spellOutRtk, takeRtkOff } from "./typed-rtk.ts";
import type { Decision, Request } from "./types.ts";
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
  if (typeof typed === "string") return { action: "pass", reason: PROBLEMS[typed], findings: [] };
  if (looksLikePowerShell(request.command, typed)) return { action: "pass", reason: "it is PowerShell", findings: [] };

  const removals = await takeRtkOff(typed, request);
  const line = splice(request.command, removals);
  if (removals.length > 0 && !request.canRewrite) return { action: "deny", reason: `${RETYPE} ${line}`, findings: [] };
  const script = removals.length > 0 ? parseScript(line) : typed;
  if (typeof script === "string") return { action: "pass", reason: PROBLEMS[script], findings: [] };

  const { edits, findings, reason } = await wrapCommands(line, script, request);
  const command = splice(line, [...edits, ...(await spellOutRtk(line, script, request))]);
  const decision: Decision =
    command === request.command ? { action: "pass", reason, findings } : { action: "rewrite", command, findings };
  const backedUp = withBackups(decision, typed, request);
  const mayStartJob = typed.commands.some(({ words }) => words.some(({ value }) => value === "bg"));
  return mayStartJob ? (await import("./background.ts")).exposeJobs(backedUp, request) : backedUp;
}
