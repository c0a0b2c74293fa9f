// In a script, the arguments choose what runs: `./dev.sh up` does not reach the branch for `reset`.

import type * as Ast from "unbash";
import { matchesWildcards } from "../../system/wildcards.ts";
import { asIfSet, isKnown, plain, UNKNOWN } from "../marks.ts";
import { type Expansion, expandText, expandWord } from "./expand.ts";

/** Whether a command succeeds; undefined if only running it would tell. */
export type TestOutcome = boolean | undefined;

const COMPARISONS = new Map<string, (left: number, right: number) => boolean>([
  ["-eq", (left, right) => left === right],
  ["-ne", (left, right) => left !== right],
  ["-lt", (left, right) => left < right],
  ["-le", (left, right) => left <= right],
  ["-gt", (left, right) => left > right],
  ["-ge", (left, right) => left >= right],
]);

/** An expansion that traces nothing and sets no variable. */
export const quiet = (expansion: Expansion): Expansion => ({
  ...expansion,
  scope: expansion.scope.subshell(),
  substitute: () => UNKNOWN,
  list: () => {},
});

const certain = (word: string): string | undefined =>
  isKnown(word) && asIfSet(word) === word ? plain(word) : undefined;

export const negated = (outcome: TestOutcome): TestOutcome => (outcome === undefined ? undefined : !outcome);

/** A command with a known outcome is a plain test, and need not be traced. */
export function outcomeOf(node: Ast.CompoundList | Ast.PipelineNode | Ast.AndOr, expansion: Expansion): TestOutcome {
  switch (node.type) {
    case "CompoundList": {
      const [only, second] = node.commands;
      return only && !second ? outcomeOf(only.command, expansion) : undefined;
    }
    case "AndOr":
      return pastKnownTests(node, expansion).outcome;
    case "Pipeline": {
      const [only, second] = node.commands;
      const outcome = only && !second ? outcomeOf(only, expansion) : undefined;
      return node.prefixes.some(({ type }) => type === "Negation") ? negated(outcome) : outcome;
    }
    case "TestCommand":
      return testOutcome(node.expression, expansion);
    case "Command":
      return commandOutcome(node, expansion);
    default:
      return undefined;
  }
}

/** Where the first command of a chain stands that runs and is no known test. If there is none, the chain's outcome. */
export function pastKnownTests(
  { commands, operators }: Ast.AndOr,
  expansion: Expansion,
): { start: number; outcome: TestOutcome } {
  let outcome: TestOutcome;
  for (const [index, command] of commands.entries()) {
    if (index > 0 && (operators[index - 1] === "&&") !== outcome) continue;
    outcome = outcomeOf(command, expansion);
    if (outcome === undefined) return { start: index, outcome };
  }
  return { start: commands.length, outcome };
}

/** The bodies of a `case` that may run. Undefined stands for none. */
export function bodiesFor(
  { word, items }: Ast.Case,
  expansion: Expansion,
): (Ast.CompoundList | undefined)[] | undefined {
  const value = certain(expandText(word, expansion));
  if (value === undefined || items.some(({ terminator = ";;" }) => terminator !== ";;")) return undefined;
  const bodies: Ast.CompoundList[] = [];
  for (const { pattern, body } of items) {
    const outcomes = pattern.map((each) => fitsPattern(value, certain(expandText(each, expansion))));
    if (outcomes.some((outcome) => outcome !== false)) bodies.push(body);
    if (outcomes.includes(true)) return bodies;
  }
  return [...bodies, undefined];
}

/** The letters that a `while getopts` loop gets in turn, and the variable that takes them. */
export function optionLetters(
  { clause }: Ast.While,
  expansion: Expansion,
): { name: string; letters: string[] } | undefined {
  const command = clause.commands[0]?.command;
  const { parameters } = expansion.scope;
  if (command?.type !== "Command" || command.name?.value !== "getopts" || !parameters.every(isKnown)) return undefined;
  const letters = parameters.flatMap((word) => [...(/^-(\w+)/.exec(word)?.[1] ?? "")]);
  return { name: command.args[1]?.text ?? "", letters };
}

function commandOutcome({ name, args, redirects }: Ast.Command, expansion: Expansion): TestOutcome {
  if (!name || redirects.length > 0 || !/^(\[|test|true|false)$|^"?\$/.test(name.text)) return undefined;
  const expanded = [name, ...args].flatMap((word) => (word.type === "Word" ? expandWord(word, expansion) : UNKNOWN));
  const words = expanded.flatMap((word) => certain(word) ?? []);
  const [program, ...rest] = words;
  if (words.length < expanded.length) return undefined;
  if (program === "true" || program === "false") return program === "true";
  if (program !== "[" && program !== "test") return undefined;
  return bracketOutcome(program === "[" ? rest.slice(0, -1) : rest);
}

function bracketOutcome(words: readonly string[]): TestOutcome {
  const [first = "", second = "", third = ""] = words;
  if (words.length < 2) return first !== "";
  if (first === "!") return negated(bracketOutcome(words.slice(1)));
  if (words.length === 2) return unaryOutcome(first, second);
  return words.length === 3 ? binaryOutcome(first, second, third, first === third) : undefined;
}

function testOutcome(test: Ast.TestExpression, expansion: Expansion): TestOutcome {
  const textOf = (word: Ast.Word): string | undefined => certain(expandText(word, expansion));
  switch (test.type) {
    case "TestUnary": {
      const operand = textOf(test.operand);
      return operand === undefined ? undefined : unaryOutcome(test.operator, operand);
    }
    case "TestBinary": {
      const [left, right] = [textOf(test.left), textOf(test.right)];
      if (left === undefined || right === undefined) return undefined;
      return binaryOutcome(left, test.operator, right, fitsPattern(left, right));
    }
    case "TestLogical": {
      const outcomes = test.operands.map((operand) => testOutcome(operand, expansion));
      const deciding = test.operator === "||";
      return outcomes.includes(deciding) ? deciding : outcomes.includes(undefined) ? undefined : !deciding;
    }
    case "TestNot": {
      const outcome = testOutcome(test.operand, expansion);
      return test.negations.length % 2 === 1 ? negated(outcome) : outcome;
    }
    default:
      return testOutcome(test.expression, expansion);
  }
}

const unaryOutcome = (operator: string, operand: string): TestOutcome =>
  operator === "-z" ? operand === "" : operator === "-n" ? operand !== "" : undefined;

function binaryOutcome(left: string, operator: string, right: string, areAlike: TestOutcome): TestOutcome {
  if (operator === "=" || operator === "==") return areAlike;
  if (operator === "!=") return negated(areAlike);
  return /^\d+ \d+$/.test(`${left} ${right}`) ? COMPARISONS.get(operator)?.(Number(left), Number(right)) : undefined;
}

const fitsPattern = (value: string, pattern: string | undefined): TestOutcome =>
  pattern === undefined || /[?[]/.test(pattern) ? undefined : matchesWildcards(pattern, value);
