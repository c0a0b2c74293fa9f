import type * as Ast from "unbash";
import { UNKNOWN } from "../marks.ts";
import type { Scope } from "./scope.ts";

/** In `[ -n "$dir" ] && rm -r "$dir"/build` the line has taken care of the empty variable itself. */
export function assumeChecked(operands: readonly string[], scope: Scope): void {
  for (const operand of operands) {
    const name = /^"?\$\{?([A-Za-z_]\w*)(:?-)?\}?"?$/.exec(operand)?.[1];
    if (name) scope.assumeSet(name);
  }
}

export function operandsOf(test: Ast.TestExpression): string[] {
  if (test.type === "TestUnary") return [test.operand.text];
  if (test.type === "TestBinary") return [test.left.text, test.right.text];
  if (test.type === "TestLogical") return test.operands.flatMap(operandsOf);
  return operandsOf(test.type === "TestNot" ? test.operand : test.expression);
}

/** Arithmetic may assign to any variable that it names. */
export function assumeNumbers(expression: Ast.ArithmeticExpression | undefined, scope: Scope): void {
  if (expression?.type === "ArithmeticWord") scope.variables.set(expression.value, UNKNOWN);
  if (expression?.type === "ArithmeticUnary") assumeNumbers(expression.operand, scope);
  if (expression?.type !== "ArithmeticBinary") return;
  for (const side of [expression.left, expression.right]) assumeNumbers(side, scope);
}

const SUCCEEDS = /^(cd|pushd|mkdir|export|local|set|source|\.|echo|true|:)$/;

/** Whether what follows this command's `&&` may well be skipped. */
export const mayFail = (node: Ast.PipelineNode): boolean =>
  node.type !== "Command" || (node.name !== undefined && !SUCCEEDS.test(node.name.value));
