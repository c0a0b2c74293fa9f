import { baseName, toCall } from "../command/call.ts";
import type { LaunchedCall } from "../command/launchers.ts";
import type { Line } from "../command/line.ts";
import { type Command, callOf, valuesOf } from "../command/line.ts";
import { plain } from "../command/marks.ts";
import type { Config } from "../config/config.ts";
import { isQuiet, isRelay, printsData, wantsPlainOutput } from "./commands/kinds.ts";
import { BY_CONTENT, type Match, matchCommand, relayRule } from "./commands/match.ts";
import { userRule } from "./user/rule.ts";

/** The rule for one call, unless the user has switched rtk off for it. Every route asks this. */
export function selectRule(call: LaunchedCall, config: Config): Match | undefined {
  return isExcluded(call, config) ? undefined : (matchUserFilter(call, config) ?? matchCommand(call));
}

/** As `selectRule`, for a program that rtk was told to run: an unknown one is filtered by its content. */
export function selectForRun(call: LaunchedCall, config: Config): Match | undefined {
  if (isExcluded(call, config) || wantsPlainOutput(call)) return undefined;
  const byContent = isRelay(call) ? relayRule(call) : printsData(call) ? undefined : BY_CONTENT;
  return selectRule(call, config) ?? (byContent && { rule: byContent, call });
}

/** The rule for a command of a line. In a loop, every round must have the same one. */
export function selectForCommand(
  command: Command,
  config: Config,
  select: typeof selectRule = selectRule,
): Match | undefined {
  const [first, ...others] = command.invocations.map((invocation) => select(invocation, config));
  return others.every((other) => other?.rule.id === first?.rule.id) ? first : undefined;
}

/** The command whose lines come out of a pipeline unchanged; the command itself if it is no relay. */
export function sourceOf(command: Command): Command | undefined {
  const passesLines = (stage: Command | undefined): boolean => {
    const call = stage ? callOf(stage) : toCall([]);
    return isRelay(call) || (stage !== command && call.program === "grep" && /^-E?vE?$/.test(call.args[0] ?? ""));
  };
  return [...command.upstream, command].findLast((stage, index) => index === 0 || !passesLines(stage));
}

/**
 * The rules for a whole line's finished output, in which its commands' parts cannot be told apart.
 * One command that may print data keeps all of it exact.
 */
export function selectForLine(line: Line, config: Config, select: typeof selectRule = selectRule): Match[] {
  if (line.problem) return [];
  const matches: Match[] = [];
  for (const command of line.commands) {
    if (command.assigned.includes("RTK_DISABLED") || line.variables.has("RTK_DISABLED")) return [];
    if (!command.reachesModel) continue;
    const source = sourceOf(command);
    if (!source) return [];
    const call = callOf(source);
    if (line.defined.has(call.words[0] ?? "") || call.assignments.includes("RTK_DISABLED=1") || isRelay(call))
      return [];
    const match = selectForCommand(source, config, isQuiet(call) ? selectRule : select);
    if (match?.rule.alone && othersPrint(line, command)) {
      if (printsData(call) && !match.rule.recognisable?.(call)) return [];
      matches.push({ rule: BY_CONTENT, call });
    } else if (match) matches.push(match);
    else if (!isQuiet(call)) return [];
  }
  // A background job prints whenever it likes, into the middle of anything.
  return line.commands.some((command) => command.background) ? [] : matches;
}

function othersPrint(line: Line, command: Command): boolean {
  return line.commands.some((other) => other !== command && other.reachesModel && valuesOf(other)[0] !== "cd");
}

/** An entry names a command by its first words, such as `curl` or `git log`, or is a pattern. */
function isExcluded(call: LaunchedCall, { excludeCommands }: Config): boolean {
  return excludeCommands.some((entry) =>
    spellingsOf(call).some((line) =>
      typeof entry === "string" ? `${line} `.startsWith(`${entry} `) : entry.test(line),
    ),
  );
}

function matchUserFilter(call: LaunchedCall, { filters }: Config): Match | undefined {
  const rule = Object.keys(filters).length > 0 ? userRule(spellingsOf(call), filters) : undefined;
  return rule && !wantsPlainOutput(call) ? { rule, call } : undefined;
}

/** A command as typed, and from each launcher on: with and without its program's folder. */
function spellingsOf(call: LaunchedCall): string[] {
  const calls = [...call.launchers, call];
  const opaque = call.launchers.findIndex(({ kind }) => kind !== "wrapper" && kind !== "tool");
  return calls.slice(0, opaque === -1 ? undefined : opaque + 1).flatMap(({ program, args, index }) => {
    const typed = plain(call.words[index] ?? "");
    return [typed, baseName(typed), program].map((name) => [name, ...args].join(" "));
  });
}
