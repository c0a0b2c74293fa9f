import type { Call } from "../../command/call.ts";
import { commandName } from "../../command/call.ts";
import type { Command, Line } from "../../command/line.ts";
import { callOf } from "../../command/line.ts";
import { readLine } from "../../command/read.ts";
import { isQuiet, printsData } from "../../compact/commands/kinds.ts";
import type { Match } from "../../compact/commands/match.ts";
import { sourceOf } from "../../compact/commands/pipelines.ts";
import { selectForLine, selectRule } from "../../compact/select.ts";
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
export function classify(text: string, output: string, route: Route, config: Config): Treatment {
  const line = readLine(text);
  if (RECALL_LINE.test(output)) return { kind: "compacted" };
  if (line.problem) return { kind: "uncovered", name: OTHER, reason: "left-alone" };
  if (line.commands.some((command) => typedRtkOf(command)?.compacts)) return { kind: "compacted" };

  const matches = selectForLine(line, config);
  const wrapped = line.commands.filter((command) => coverageOf(command, line, config).covered);
  const [first] = matches;
  if (first && (route === "after" || wrapped.length >= matches.length))
    return { kind: "covered", name: nameOf(first.call), matches };
  return { kind: "uncovered", ...whyUncovered(line, config) };
}

/** Goes by the first command that prints to the model and has no filter. */
function whyUncovered(line: Line, config: Config): { name: string; reason: Reason } {
  const hasFilter = (command: Command): boolean =>
    selectRule(callOf(command), { ...config, excludeCommands: [] }) !== undefined;
  const loud = (commands: Command[]): Command[] => commands.filter((command) => !isQuiet(callOf(command)));
  const sources = line.commands.flatMap((command) => (command.reachesModel ? (sourceOf(command) ?? command) : []));
  const [unknown] = loud(sources).filter((command) => !hasFilter(command));
  const named = unknown ?? loud(sources)[0] ?? loud(line.commands)[0] ?? line.commands.at(-1);
  if (!named) return { name: OTHER, reason: "no-filter" };
  const call = callOf(named);
  const throughRtk = call.program === "rtk";
  const reason = hasFilter(named) || throughRtk ? "left-alone" : printsData(call) ? "exact" : "no-filter";
  return {
    name: named.words[0]?.literal === false && !named.words[0].text.includes("/") ? OTHER : nameOf(call),
    reason,
  };
}

const nameOf = (call: Call): string => (PLAIN_NAME.test(call.program) ? commandName(call) : OTHER);
