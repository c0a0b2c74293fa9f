import { baseName } from "../../command/call.ts";
import { programsIn } from "../../command/launchers.ts";
import type { Invocation } from "../../command/line.ts";
import { plain } from "../../command/marks.ts";
import { readLine } from "../../command/read.ts";
import { type Edit, splice } from "../../command/splice.ts";
import type { GuardRule, Words } from "../../config/guard.ts";
import { toRegExp } from "../../config/rust-regex.ts";
import { quote } from "../../system/quote.ts";
import { matchesWildcards } from "../../system/wildcards.ts";
import { commandsOf, mayConcern } from "./concerns.ts";
import { assumedStatements, type Statement, statementsOf } from "./databases/statements.ts";

const ANY_WORDS = "**";

export interface RuleFinding {
  /** Where the rule's `match` words stand among the invocation's words. */
  positions: number[];
  /** The first that it matches, for a rule about statements. */
  statement?: Statement;
}

/** Undefined if the rule does not apply. With `among`, only those of the invocation's statements count. */
export function matchRule(
  rule: GuardRule,
  invocation: Invocation,
  among?: readonly Statement[],
): RuleFinding | undefined {
  if (rule.speaks) {
    const spoken = (among ?? statementsOf(invocation)).filter(({ speaks }) => speaks === rule.speaks);
    const statement = firstMatching(rule, spoken);
    return statement && hasArguments(rule, invocation.args) ? { positions: [], statement } : undefined;
  }
  for (const { name, index } of rule.seeThrough ? programsIn(invocation) : nearPrograms(invocation)) {
    const positions = matchCommand(rule, name, invocation.words.slice(index).map(plain))?.map(
      (position) => position + index,
    );
    if (!positions) continue;
    if (rule.statements.length === 0) return { positions };
    const known = statementsOf(invocation);
    const statement = firstMatching(rule, known.length > 0 ? known : assumedStatements(invocation));
    if (statement) return { positions, statement };
  }
  return undefined;
}

/** Gives the rules that may match a command with these programs. A long line has few programs, and many commands. */
export function rulesByProgram(rules: readonly GuardRule[]): (names: readonly string[]) => GuardRule[] {
  const known = new Map<string, GuardRule[]>();
  return (names) => {
    const found = known.get(names.join()) ?? rules.filter((rule) => rule.speaks || mayConcern(rule, names));
    known.set(names.join(), found);
    return found;
  };
}

/** The programs up to the first package runner, script, container or other machine. */
function nearPrograms({ launchers, index, words, parent, surroundings }: Invocation): ReturnType<typeof programsIn> {
  if (parent?.remote || parent?.program === "ssh" || surroundings?.isInScript) return [];
  const last = launchers.find(({ kind }) => kind === "tool" || kind === "remote")?.index ?? index;
  return [...launchers.map((launcher) => launcher.index).filter((at) => at < last), last].map((at) => ({
    name: baseName(plain(words[at] ?? "")),
    index: at,
  }));
}

function matchCommand(rule: GuardRule, name: string, argv: readonly string[]): number[] | undefined {
  const [path = "", ...args] = argv;
  const positions = commandsOf(rule)
    .filter(([programs = []]) => path !== "" && (fits(programs, name) || fits(programs, path)))
    .map((words) => positionsOf(words, argv))
    .find((found) => found !== undefined);
  if (!positions || !hasArguments(rule, args)) return undefined;
  // A replacement may match its own rule, as `rm -I` does for `rm`.
  const isReplaced =
    rule.replace.length >= positions.length &&
    rule.replace.every((word, index) => word === argv[index] || (index === 0 && word === name));
  return isReplaced ? undefined : positions;
}

function hasArguments({ withAny, unless }: GuardRule, args: readonly string[]): boolean {
  const has = (pattern: string): boolean => args.some((arg) => isArgument(pattern, arg));
  return (withAny.length === 0 || withAny.some(has)) && !unless.some(has);
}

const fits = (alternatives: readonly string[], word: string): boolean =>
  alternatives.some((pattern) => matchesWildcards(pattern, word));

/** Options and their values may stand between the words: `git -C api push`. */
function positionsOf([, ...words]: Words, argv: readonly string[]): number[] | undefined {
  const positions = [0];
  let index = 0;
  for (const [nth, alternatives] of words.entries()) {
    if (alternatives[0] === ANY_WORDS) continue;
    const skipsAny = words[nth - 1]?.[0] === ANY_WORDS;
    for (let mayBeValue = false; ; ) {
      const word = argv[++index];
      if (word === undefined) return undefined;
      if (fits(alternatives, word)) break;
      if (!skipsAny && !word.startsWith("-") && !mayBeValue) return undefined;
      mayBeValue = word.startsWith("-") && !word.includes("=");
    }
    positions.push(index);
  }
  return positions;
}

/** `-f` is also found in `-uf`, and `--force` in `--force=yes`. */
function isArgument(pattern: string, arg: string): boolean {
  if (/^-\w$/.test(pattern) && /^-\w+$/.test(arg)) return arg.includes(pattern.slice(1));
  if (matchesWildcards(pattern, arg)) return true;
  return pattern.startsWith("--") && arg.startsWith(`${pattern}=`) && !/^--dry-run=(none|false)$/.test(arg);
}

function firstMatching(
  { statements: patterns, speaks }: GuardRule,
  statements: readonly Statement[],
): Statement | undefined {
  if (statements.length === 0) return undefined;
  const expressions = patterns
    .map(toRegExp)
    .map(({ source, flags }) => new RegExp(source, speaks === "code" ? flags : `${flags.replace("i", "")}i`));
  return statements.find(({ text }) => expressions.some((expression) => expression.test(text)));
}

/** The edit that a rewrite rule asks for; undefined unless its words stand side by side in the line itself. */
export function editFor(rule: GuardRule, invocation: Invocation, line: string): Edit | undefined {
  const spans = (matchRule(rule, invocation)?.positions ?? []).map((position) => invocation.spans[position]);
  const [first, last] = [spans[0], spans.at(-1)];
  const adjacent = spans.every(
    (span, index) => span && /^[\s\\]*$/.test(line.slice(spans[index - 1]?.end ?? span.start, span.start)),
  );
  // A word such as "$tool" may be something else in the next round of a loop.
  if (!first || !last || !adjacent || /[$`]/.test(line.slice(first.start, last.end))) return undefined;
  return { start: first.start, end: last.end, text: rule.replace.map(quote).join(" ") };
}

/** Runs a rule's own examples, and says which of them it gets wrong. */
export function exampleFailures(rule: GuardRule): string[] {
  const matchIn = (line: string): Invocation | undefined =>
    readLine(line, "/project", { HOME: "/home/user" }).invocations.find((invocation) => matchRule(rule, invocation));
  const failureOf = (line: string): string[] => {
    const invocation = matchIn(line);
    if (!invocation) return [`does not match its example: ${line}`];
    if (rule.action !== "rewrite") return [];
    const edit = editFor(rule, invocation, line);
    if (!edit) return [`cannot rewrite its example: ${line}`];
    return matchIn(splice(line, [edit])) ? [`would rewrite its example again and again: ${line}`] : [];
  };
  return [
    ...rule.examples.flatMap(failureOf),
    ...rule.counterExamples.filter(matchIn).map((line) => `matches its counter-example: ${line}`),
  ];
}
