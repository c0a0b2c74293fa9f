import type * as Ast from "unbash";
import { UNKNOWN } from "../marks.ts";

const MAX_ALTERNATIVES = 4096;
/** A pair of braces with no other pair inside it, `${...}` apart. */
const INNERMOST = /(?<![$\\])\{((?:\$\{[^{}]*\}|[^{}])*)\}/;

/** The texts that a word's braces multiply it into. A sequence such as `{1..9}` becomes one unknown text. */
export function expandBraces(word: Ast.Word): string[] {
  let texts = [""];
  for (const part of word.parts ?? []) {
    const endings = part.type === "BraceExpansion" ? alternativesOf(part.text) : [part.text];
    withinLimit(texts.length * endings.length);
    texts = texts.flatMap((text) => endings.map((ending) => text + ending));
  }
  return texts;
}

function alternativesOf(braces: string): string[] {
  const queue = new Set([braces]);
  const finished: string[] = [];
  for (const text of queue) {
    const match = INNERMOST.exec(text);
    if (!match) finished.push(text);
    else {
      const [whole, list = ""] = match;
      for (const item of list.includes(",") ? list.split(",") : [UNKNOWN]) {
        withinLimit(queue.add(text.slice(0, match.index) + item + text.slice(match.index + whole.length)).size);
      }
    }
  }
  return finished;
}

function withinLimit(count: number): void {
  if (count > MAX_ALTERNATIVES) throw new RangeError("too many brace alternatives");
}
