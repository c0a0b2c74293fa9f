import { baseName } from "../command/call.ts";
import { childrenOf } from "../command/children.ts";
import { isBehind, type LaunchedCall } from "../command/launchers.ts";
import { type Command, callOf, type Invocation, type Line, valuesOf } from "../command/line.ts";
import { isKnown, plain } from "../command/marks.ts";
import { readLine } from "../command/read.ts";
import type { Config } from "../config/config.ts";
import { isQuiet, isRelay, printsData, wantsPlainOutput } from "./commands/kinds.ts";
import { BY_CONTENT, combinedRule, type Match, matchCommand, relayRule } from "./commands/match.ts";
import { behindPipe, sourceOf, writersOfLog } from "./commands/pipelines.ts";
import { userRule } from "./user/rule.ts";

/** The rule for one call, unless the user has switched rtk off for it. Every route asks this. */
export function selectRule(call: LaunchedCall, config: Config): Match | undefined {
  return isExcluded(call, config)
    ? undefined
    : withUserFilter(call, config, matchCommand(call) ?? matchCode(call, config));
}

/** For `bash -c` and `ssh`: the rules of the line that they are given, as one. */
function matchCode(call: LaunchedCall, config: Config): Match | undefined {
  if (!/^(?:ssh|(?:ba|da|z)?sh)$/.test(call.program) || isBehind(call, "builtin", "other")) return undefined;
  const [child] = childrenOf(call, "");
  const matches = child?.kind === "code" && isKnown(child.code) ? selectForLine(readLine(child.code), config) : [];
  return matches.length > 0 ? { rule: combinedRule(matches), call } : undefined;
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

/** The rule for a command that shows the log of a test run or a build which the same line has just written. */
export function selectForLog(command: Command, line: Line, config: Config): Match | undefined {
  const writers = writersOfLog(command, line);
  const isRun = (writer: Invocation): boolean => {
    const rule = selectRule(writer, config)?.rule;
    return rule !== undefined && !rule.exact && /^(?:test|build|package|python)\./.test(rule.id);
  };
  const call = callOf(command);
  return writers.length > 0 && writers.every(isRun) && !isExcluded(call, config)
    ? { rule: BY_CONTENT, call }
    : undefined;
}

/**
 * The rules for a whole line's finished output, in which its commands' parts cannot be told apart.
 * One command that may print data keeps all of it exact.
 */
export function selectForLine(line: Line, config: Config, select: typeof selectRule = selectRule): Match[] {
  if (line.problem || isNeverStored(line, config)) return [];
  const matches: Match[] = [];
  for (const command of line.commands) {
    if (command.assigned.includes("RTK_DISABLED") || line.variables.has("RTK_DISABLED")) return [];
    if (!command.reachesModel && leaksData(command, line)) return [];
    if (!command.reachesModel) continue;
    const source = sourceOf(command);
    if (!source) return [];
    const call = callOf(source);
    if (line.defined.has(call.words[0] ?? "") || call.assignments.includes("RTK_DISABLED=1") || isRelay(call))
      return [];
    const own =
      selectForLog(source, line, config) ?? selectForCommand(source, config, isQuiet(call) ? selectRule : select);
    const match = own && behindPipe(own, source, command);
    if (match?.rule.alone && othersPrint(line, command)) {
      if (printsData(call) && !match.rule.recognisable?.(call)) return [];
      matches.push({ rule: BY_CONTENT, call });
    } else if (match) matches.push(match);
    else if (!isQuiet(call)) return [];
  }
  // A background job prints whenever it likes, into the middle of anything.
  return line.commands.some((command) => command.background) ? [] : matches;
}

/** A redirection such as `>&2` or `2>errors` leaves a file's content in the output, among the other commands' lines. */
function leaksData(command: Command, line: Line): boolean {
  const call = callOf(command);
  if (command.nested || !printsData(call) || isQuiet(call)) return false;
  const redirections = line.text.slice(command.words.at(-1)?.end, command.end);
  return /^\s*(?:1?> ?(?:&2|\/dev\/std)|2>>? ?(?!&1|\/dev\/null)\S+$)/.test(redirections);
}

function othersPrint(line: Line, command: Command): boolean {
  return line.commands.some((other) => other !== command && other.reachesModel && valuesOf(other)[0] !== "cd");
}

/** What a command under `outputs.exclude` prints may come out of any other in its line. */
export const isNeverStored = (line: Line, { outputs }: Config): boolean =>
  line.invocations.some((invocation) => isListed(invocation, outputs.exclude));

const isExcluded = (call: LaunchedCall, { excludeCommands, outputs }: Config): boolean =>
  isListed(call, excludeCommands) || isListed(call, outputs.exclude);

/** An entry names a command by its first words, such as `curl` or `git log`, or is a pattern. */
function isListed(call: LaunchedCall, entries: Config["excludeCommands"]): boolean {
  return entries.some((entry) =>
    spellingsOf(call).some((line) =>
      typeof entry === "string" ? `${line} `.startsWith(`${entry} `) : entry.test(line),
    ),
  );
}

function withUserFilter(call: LaunchedCall, { filters }: Config, builtIn: Match | undefined): Match | undefined {
  if (Object.keys(filters).length === 0 || wantsPlainOutput(call)) return builtIn;
  const rule = userRule(spellingsOf(call), filters, builtIn?.rule ?? (printsData(call) ? undefined : BY_CONTENT));
  return rule ? { rule, call } : builtIn;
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
