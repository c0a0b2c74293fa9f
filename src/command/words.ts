import type * as Ast from "unbash";
import type { Word } from "./line.ts";

export function toWord(node: Ast.CommandArgument): Word {
  const { text, pos: start, end } = node;
  if (node.type === "Word") return { text, value: node.value, literal: isLiteral(node), start, end };
  const scalar = node.value.type === "Word" ? node.value : undefined;
  const value = scalar ? `${node.name}=${scalar.value}` : text;
  return { text, value, literal: scalar !== undefined && isLiteral(scalar), start, end };
}

function isLiteral(word: Ast.Word): boolean {
  return !word.text.startsWith("~") && (word.parts ?? []).every(isLiteralPart);
}

function isLiteralPart(part: Ast.WordPart): boolean {
  if (part.type === "DoubleQuoted") return part.parts.every(isLiteralPart);
  return part.type === "Literal" || part.type === "SingleQuoted" || part.type === "AnsiCQuoted";
}

/** Every property under which the parser keeps words, their parts or expressions. Many are lazy, so not enumerable. */
const CHILDREN = [
  ["parts", "value", "elements", "index", "target", "body"],
  ["operation", "operand", "pattern", "replacement", "offset", "length"],
  ["expression", "left", "right", "test", "consequent", "alternate"],
].flat();

const SUBSTITUTIONS = new Set<unknown>(["CommandExpansion", "ProcessSubstitution", "ArithmeticCommandExpansion"]);

/** The scripts of the outermost `$(...)`, backticks and `<(...)` in some syntax; undefined for one that did not parse. */
export function substitutionsIn(syntax: unknown): (Ast.ParsedScript | undefined)[] {
  const scripts: (Ast.ParsedScript | undefined)[] = [];
  const queue: unknown[] = [syntax];
  for (const item of queue) {
    if (typeof item !== "object" || item === null) continue;
    const node = item as Record<string, unknown>;
    if (Array.isArray(item)) for (const element of item) queue.push(element);
    else if (SUBSTITUTIONS.has(node.type)) scripts.push(node.script as Ast.ParsedScript | undefined);
    else for (const key of CHILDREN) if (typeof node[key] === "object") queue.push(node[key]);
  }
  return scripts;
}
