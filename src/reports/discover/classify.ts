import { commandName } from "../../command/name.ts";
import { parseScript } from "../../command/parse.ts";
import { looksLikePowerShell } from "../../command/powershell.ts";
import { type Command, type Script, valuesOf } from "../../command/script.ts";
import { type Call, toCall } from "../../command/wrappers.ts";
import { isQuiet, printsData } from "../../compact/commands/kinds.ts";
import { callsIn, type Match } from "../../compact/commands/match.ts";
import { selectForArgv, selectForScript, sourceOf } from "../../compact/select.ts";
import type { Config, Route } from "../../config/config.ts";
import { coverageOf } from "../../policy/coverage.ts";
import { typedRtkOf } from "../../policy/typed-rtk.ts";

/** `exact`: a file's content or data. `left-alone`: rtk has a filter, but not for this line or with this config. */
export type Reason = "exact" | "no-filter" | "left-alone";

export type Treatment =
  | { kind: "covered"; name: string; matches: Match[] }
  | { kind: "uncovered"; name: string; reason: Reason }
  | { kind: "compacted" };

const RECALL_LINE = /\] rtk recall [0-9a-f]{6}$/m;
/** Anything else in a program's place, such as `$(...)`, could hold an argument. */
const PLAIN_NAME = /^[\p{L}\d_.+@:[-]{1,40}$/u;
const OTHER = "(other)";

/** What the hook would have done with a recorded line on this route. */
export function classify(line: string, output: string, route: Route, config: Config): Treatment {
  const script = parseScript(line);
  if (RECALL_LINE.test(output)) return { kind: "compacted" };
  if (typeof script === "string" || looksLikePowerShell(line, script))
    return { kind: "uncovered", name: OTHER, reason: "left-alone" };
  if (script.commands.some((command) => typedRtkOf(command)?.compacts)) return { kind: "compacted" };

  const matches = selectForScript(script, config);
  const wrapped = script.commands.filter((command) => coverageOf(command, script, config).covered);
  const [first] = matches;
  if (first && (route === "after" || wrapped.length >= matches.length))
    return { kind: "covered", name: nameOf(first.call), matches };
  return { kind: "uncovered", ...whyUncovered(script, config) };
}

/** Goes by the first command that prints to the model and has no filter. */
function whyUncovered(script: Script, config: Config): { name: string; reason: Reason } {
  const hasFilter = (command: Command): boolean =>
    selectForArgv(valuesOf(command), { ...config, excludeCommands: [] }) !== undefined;
  const loud = (commands: Command[]): Command[] => commands.filter((command) => !isQuiet(callOf(command)));
  const sources = script.commands.flatMap((command) => (command.reachesModel ? (sourceOf(command) ?? command) : []));
  const [unknown] = loud(sources).filter((command) => !hasFilter(command));
  const named = unknown ?? loud(sources)[0] ?? loud(script.commands)[0] ?? script.commands.at(-1);
  if (!named) return { name: OTHER, reason: "no-filter" };
  const call = callOf(named);
  const throughRtk = call.program === "rtk";
  const reason = hasFilter(named) || throughRtk ? "left-alone" : printsData(call) ? "exact" : "no-filter";
  return { name: nameOf(call), reason };
}

const callOf = (command: Command): Call => callsIn(valuesOf(command)).at(-1) ?? toCall(valuesOf(command));

const nameOf = (call: Call): string => (PLAIN_NAME.test(call.program) ? commandName(call) : OTHER);
