import { baseName } from "../../command/call.ts";
import type { Invocation } from "../../command/line.ts";
import { plain } from "../../command/marks.ts";
import { readLine } from "../../command/read.ts";
import { type Edit, splice } from "../../command/splice.ts";
import type { GuardRule } from "../../config/guard.ts";
import { quote } from "../../system/quote.ts";
import { matchesWildcards } from "../../system/wildcards.ts";

/** Where the rule's `match` words stand among an invocation's words; undefined if the rule does not apply to it. */
export function matchRule(rule: GuardRule, invocation: Invocation): number[] | undefined {
  if (invocation.parent?.remote || invocation.parent?.program === "ssh") return undefined;
  for (const { index, kind } of [...invocation.launchers, { ...invocation, kind: undefined }]) {
    const positions = matchWords(rule, invocation.words.slice(index));
    if (positions) return positions.map((position) => position + index);
    // A rule that turns `pip` into `uv pip` is not meant for `python -m pip`.
    if (kind === "tool" || kind === "remote") break;
  }
  return undefined;
}

function matchWords(rule: GuardRule, words: readonly string[]): number[] | undefined {
  const [program = "", ...args] = words.map(plain);
  const argv = [baseName(program), ...args];
  const positions: number[] = [];
  for (const alternatives of rule.match) {
    const fits = (word: string): boolean => alternatives.some((pattern) => matchesWildcards(pattern, word));
    const previous = positions.at(-1);
    const position = previous === undefined ? [program, baseName(program)].some(fits) && 0 : next(argv, previous, fits);
    if (position === false || program === "") return undefined;
    positions.push(position);
  }
  const has = (pattern: string): boolean => args.some((arg) => isArgument(pattern, arg));
  if ((rule.withAny.length > 0 && !rule.withAny.some(has)) || rule.unless.some(has)) return undefined;
  // A replacement may match its own rule, as `rm -I` does for `rm`.
  const replaced = rule.action === "rewrite" && rule.replace.length >= rule.match.length;
  return replaced &&
    rule.replace.every((word, index) => word === (index === 0 && word === program ? program : argv[index]))
    ? undefined
    : positions;
}

/** The next word that fits, past any options and their values: `push` in `git -C api push`. */
function next(argv: readonly string[], previous: number, fits: (word: string) => boolean): number | false {
  let mayBeValue = false;
  for (let index = previous + 1; index < argv.length; index++) {
    const word = argv[index] ?? "";
    if (fits(word)) return index;
    if (!word.startsWith("-") && !mayBeValue) return false;
    mayBeValue = word.startsWith("-") && !word.includes("=");
  }
  return false;
}

/** `-f` is also found in `-uf`, and `--force` in `--force=yes`. */
function isArgument(pattern: string, arg: string): boolean {
  if (/^-\w$/.test(pattern) && /^-\w+$/.test(arg)) return arg.includes(pattern.slice(1));
  return matchesWildcards(pattern, arg) || (pattern.startsWith("--") && arg.startsWith(`${pattern}=`));
}

/** The edit that a rewrite rule asks for; undefined unless its words stand side by side in the line itself. */
export function editFor(rule: GuardRule, invocation: Invocation, line: string): Edit | undefined {
  const spans = (matchRule(rule, invocation) ?? []).map((position) => invocation.spans[position]);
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
