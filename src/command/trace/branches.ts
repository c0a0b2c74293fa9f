import type * as Ast from "unbash";
import { UNKNOWN } from "../marks.ts";
import { assumeChecked } from "./assumptions.ts";
import { expandWord } from "./expand.ts";
import { bodiesFor, optionLetters, outcomeOf, type TestOutcome } from "./outcomes.ts";
import type { Scope } from "./scope.ts";
import type { Stream, Tracer } from "./tracer.ts";

export function traceIf(node: Ast.If, tracer: Tracer, scope: Scope, input: Stream): void {
  const bodies: (Ast.CompoundList | undefined)[] = [];
  const isTaken = [node, ...node.elif].some((arm) => {
    const outcome = traceCondition(arm.clause, tracer, scope, input);
    if (outcome !== false) bodies.push(arm.then);
    return outcome;
  });
  traceOneOf(isTaken ? bodies : [...bodies, node.else], tracer, scope, input);
}

export function traceCase(node: Ast.Case, tracer: Tracer, scope: Scope, input: Stream): void {
  const chosen = tracer.inScript(scope, (expansion) => bodiesFor(node, expansion));
  if (!chosen) {
    tracer.expansion(scope).substitute([node.word, node.items.map((item) => item.pattern)]);
    assumeChecked([node.word.text], scope);
  }
  const bodies = node.items.map((item) => item.body);
  const catchesAll = node.items.some(({ pattern }) => pattern.some(({ text }) => text === "*"));
  traceOneOf(chosen ?? (catchesAll ? bodies : [...bodies, undefined]), tracer, scope, input);
}

/** A script's loop over its arguments is followed round by round. Any other body is traced once. */
export function traceWhile(node: Ast.While, tracer: Tracer, scope: Scope, input: Stream): void {
  const options = tracer.inScript(scope, (expansion) => optionLetters(node, expansion));
  if (options) {
    traceRounds(options.name, options.letters, node.body, tracer, scope, input);
    return;
  }
  for (let before = Infinity; ; ) {
    const outcome = traceCondition(node.clause, tracer, scope, input);
    if (outcome === (node.kind === "until")) return;
    if (outcome === undefined || scope.parameters.length >= before) break;
    before = scope.parameters.length;
    if (!traceRound(node.body, tracer, scope, input)) return;
  }
  traceInBranches([node.body], tracer, scope, input);
}

export function traceFor(node: Ast.For | Ast.Select, tracer: Tracer, scope: Scope, input: Stream): void {
  const values = node.wordlist?.flatMap((word) => expandWord(word, tracer.expansion(scope))) ?? scope.parameters;
  const isExact = values.length > 0 || tracer.inScript(scope, () => true);
  traceRounds(node.name.value, isExact ? values : [UNKNOWN], node.body, tracer, scope, input);
}

function traceRounds(
  name: string,
  values: readonly string[],
  body: Ast.CompoundList,
  tracer: Tracer,
  scope: Scope,
  input: Stream,
): void {
  for (const value of values) {
    const { mayUnroll } = tracer;
    scope.variables.set(name, mayUnroll ? value : UNKNOWN);
    if (!traceRound(body, tracer, scope, input) || !mayUnroll) break;
  }
}

/** Whether another round may follow. */
function traceRound(body: Ast.CompoundList, tracer: Tracer, scope: Scope, input: Stream): boolean {
  tracer.visit(body, scope, input);
  const goesOn = !tracer.hasLeft(scope) || scope.leftBy === "continue";
  if (scope.leftBy === "continue" || scope.leftBy === "break") scope.leftBy = undefined;
  return goesOn;
}

function traceCondition(clause: Ast.CompoundList, tracer: Tracer, scope: Scope, input: Stream): TestOutcome {
  const outcome = tracer.inScript(scope, (expansion) => outcomeOf(clause, expansion));
  if (outcome === undefined) tracer.within({ tested: true }, () => tracer.visit(clause, scope, input));
  return outcome;
}

/** An undefined body stands for the case that none of the others is taken. */
function traceOneOf(
  bodies: readonly (Ast.CompoundList | undefined)[],
  tracer: Tracer,
  scope: Scope,
  input: Stream,
): void {
  const [only] = bodies;
  if (only && bodies.length === 1) tracer.visit(only, scope, input);
  else traceInBranches(bodies, tracer, scope, input);
}

function traceInBranches(
  bodies: readonly (Ast.CompoundList | undefined)[],
  tracer: Tracer,
  scope: Scope,
  input: Stream,
): void {
  const traced = bodies.map((body) => {
    const branch = scope.subshell();
    if (body) tracer.visit(body, branch, input);
    return branch;
  });
  scope.join(traced);
}
