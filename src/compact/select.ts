import { type Command, type Script, valuesOf } from "../command/script.ts";
import { toCall, unwrap } from "../command/wrappers.ts";
import type { Config } from "../config/config.ts";
import { isQuiet, isRelay, printsData, wantsPlainOutput } from "./commands/kinds.ts";
import { BY_CONTENT, callsIn, type Match, matchCommand, relayRule } from "./commands/match.ts";
import { userRule } from "./user/rule.ts";

/** The rule for one argv, unless the user has switched rtk off for it. */
export function selectForArgv(argv: readonly string[], config: Config): Match | undefined {
  return isExcluded(argv, config) ? undefined : (matchUserFilter(argv, config) ?? matchCommand(argv));
}

/** As `selectForArgv`, for a program that rtk was told to run: an unknown one is filtered by its content. */
export function selectForRun(argv: readonly string[], config: Config): Match | undefined {
  const call = callsIn(argv).at(-1);
  if (!call || isExcluded(argv, config) || wantsPlainOutput(call)) return undefined;
  const byContent = isRelay(call) ? relayRule(call) : printsData(call) ? undefined : BY_CONTENT;
  return selectForArgv(argv, config) ?? (byContent && { rule: byContent, call });
}

/** The command whose lines come out of a pipeline unchanged; the command itself if it is no relay. */
export function sourceOf(command: Command): Command | undefined {
  const passesLines = (stage: Command | undefined): boolean => {
    const call = toCall(stage ? valuesOf(stage) : []);
    return isRelay(call) || (stage !== command && call.program === "grep" && /^-E?vE?$/.test(call.args[0] ?? ""));
  };
  return [...command.upstream, command].findLast((stage, index) => index === 0 || !passesLines(stage));
}

/**
 * The rules for a whole line's finished output, in which its commands' parts cannot be told apart.
 * One command that may print data keeps all of it exact.
 */
export function selectForScript(script: Script, config: Config, select: typeof selectForArgv = selectForArgv): Match[] {
  const matches: Match[] = [];
  for (const command of script.commands) {
    if (command.assigned.includes("RTK_DISABLED") || script.variables.has("RTK_DISABLED")) return [];
    if (!command.reachesModel) continue;
    const source = sourceOf(command);
    if (!source) return [];
    const argv = valuesOf(source);
    const call = toCall(argv);
    if (script.defined.has(argv[0] ?? "") || argv.includes("RTK_DISABLED=1") || isRelay(call)) return [];
    const match = selectForArgv(argv, config) ?? (isQuiet(call) ? undefined : select(argv, config));
    if (match?.rule.alone && othersPrint(script, command)) {
      if (printsData(call) && !match.rule.recognisable?.(call)) return [];
      matches.push({ rule: BY_CONTENT, call });
    } else if (match) matches.push(match);
    else if (!isQuiet(call)) return [];
  }
  // A background job prints whenever it likes, into the middle of anything.
  return script.commands.some((command) => command.background) ? [] : matches;
}

function othersPrint(script: Script, command: Command): boolean {
  return script.commands.some((other) => other !== command && other.reachesModel && valuesOf(other)[0] !== "cd");
}

/** An entry names a command by its first words, such as `curl` or `git log`, or is a pattern. */
function isExcluded(argv: readonly string[], { excludeCommands }: Config): boolean {
  return excludeCommands.some((entry) =>
    spellingsOf(argv).some((line) =>
      typeof entry === "string" ? `${line} `.startsWith(`${entry} `) : entry.test(line),
    ),
  );
}

function matchUserFilter(argv: readonly string[], { filters }: Config): Match | undefined {
  const rule = Object.keys(filters).length > 0 ? userRule(spellingsOf(argv), filters) : undefined;
  const call = rule && callsIn(argv).at(-1);
  return rule && call && !wantsPlainOutput(call) ? { rule, call } : undefined;
}

/** A command as typed, without its program's folder, and past each wrapper and launcher. */
function spellingsOf(argv: readonly string[]): string[] {
  const calls = [toCall(argv), ...callsIn(argv)].map(({ program, args }) => [program, ...args]);
  return [argv, argv.slice(unwrap(argv).index), ...calls].map((words) => words.join(" "));
}
