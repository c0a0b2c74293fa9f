// Code in other languages is not parsed. Its strings and comments are told from the rest, and its brackets are paired.

import type { Span } from "../line.ts";
import { UNKNOWN } from "../marks.ts";

export type Language = "javascript" | "python" | "ruby" | "php" | "go";

/** A string, or several that are joined. What is put into it stands as `UNKNOWN`. */
export interface Literal extends Span {
  value: string;
}

export interface Code {
  language: Language;
  text: string;
  /** Undefined for code that stands in the line. */
  file: string | undefined;
  /** As long as `text`, with each string as `'   '`, and blanks for comments and for what does not run. */
  masked: string;
  literals: Literal[];
  /** Where each bracket closes, by where it opens. */
  closers: Map<number, number>;
}

/** A call of a function. Its span is that of the arguments. */
export interface FunctionCall extends Span {
  /** With the object before it, if that is a plain name: `os.system`. */
  name: string;
}

const inQuotes = (quote: string, lines = false): string =>
  String.raw`${quote}(?:\\[\s\S]|[^\\${quote}${lines ? "" : "\\n"}])*${quote}`;
const SLASHES = String.raw`//.*|/\*[\s\S]*?(?:\*/|$)`;
const HERE_DOCUMENT = String.raw`<<[<~-]?["']?(?<tag>[A-Z_]+)\b.*\n[\s\S]*?(?:\n\s*\k<tag>\b|$)`;
const tokens = (comment: string, ...strings: string[]): RegExp =>
  new RegExp(`(?<comment>${comment})|${strings.join("|")}`, "g");

/** Where a language ends a string with its line, a stray quote, as in a regular expression, spoils only that line. */
const TOKENS: Record<Language, RegExp> = {
  javascript: tokens(`^#!.*|${SLASHES}`, inQuotes("'"), inQuotes('"'), "`(?:\\\\[\\s\\S]|\\$\\{[^{}]*\\}|[^\\\\`])*`"),
  python: tokens(
    "#.*",
    String.raw`(?:\b[a-zA-Z]{1,2})?(?:'''[\s\S]*?(?:'''|$)|"""[\s\S]*?(?:"""|$)|${inQuotes("'")}|${inQuotes('"')})`,
  ),
  ruby: tokens("#.*", HERE_DOCUMENT, inQuotes("'"), inQuotes('"', true)),
  php: tokens(`#.*|${SLASHES}`, HERE_DOCUMENT, inQuotes("'", true), inQuotes('"', true)),
  go: tokens(SLASHES, inQuotes("'"), inQuotes('"'), "`[^`]*`"),
};
const INTERPOLATIONS: Record<Language, RegExp> = {
  javascript: /\$\{[^{}]*\}/g,
  python: /\{[^{}\n]*\}|%s/g,
  ruby: /#\{[^{}]*\}/g,
  php: /\{\$[^{}]*\}|\$\w+/g,
  go: /%[sv]/g,
};
/** What stands between two strings that are joined, and after one that something is added to. */
const JOINS = /^[\s\\]*(?:[+.]\s*(?<value>[\w$][^+,;\n]{0,80}?\s*[+.]\s*)?)?$/;
const CONTINUES = /^\s*\+|^\s*\.\s*\$/;

/** In characters, for all spans of one search. Only spans that lie within each other again and again get near it. */
export const MAX_COVERED = 1_000_000;

export function readCode(text: string, language: Language, file: string | undefined): Code {
  const literals: Literal[] = [];
  let masked = "";
  let sinceLiteral = "";
  for (const { 0: token, index: start, groups } of text.matchAll(TOKENS[language])) {
    const between = text.slice(masked.length, start);
    const isComment = groups?.comment !== undefined;
    masked += between + (isComment ? blanked(token) : `'${" ".repeat(token.length - 2)}'`);
    sinceLiteral += between;
    if (isComment) continue;
    const [last, value, end] = [literals.at(-1), contentOf(token, language), start + token.length];
    const gap = sinceLiteral.length < 200 ? JOINS.exec(sinceLiteral) : null;
    if (last && gap) Object.assign(last, { end, value: last.value + (gap.groups?.value ? UNKNOWN : "") + value });
    else literals.push({ start, end, value });
    sinceLiteral = "";
  }
  masked += text.slice(masked.length);
  for (const literal of literals)
    if (CONTINUES.test(masked.slice(literal.end, literal.end + 40))) literal.value += UNKNOWN;
  return { language, text, file, masked, literals, closers: closersIn(masked) };
}

export const blanked = (text: string): string => text.replace(/[^\n]/g, " ");

function contentOf(token: string, language: Language): string {
  const inner = token.startsWith("<<")
    ? token.replace(/^.*\n|\n.*$/g, "")
    : (/^\w*('''|"""|.)(.*)\1$/s.exec(token)?.[2] ?? "");
  return inner
    .replace(INTERPOLATIONS[language], UNKNOWN)
    .replace(/\\([\s\S])/g, (_, next) => (/[nrt]/.test(next) ? "\n" : next));
}

function closersIn(masked: string): Map<number, number> {
  const closers = new Map<number, number>();
  const open: number[] = [];
  for (const { 0: bracket, index } of masked.matchAll(/[()[\]{}]/g)) {
    if ("([{".includes(bracket)) open.push(index);
    else closers.set(open.pop() ?? -1, index);
  }
  return closers;
}

/** The calls whose name fits a pattern. A string right after the name counts too: a tagged template, or Ruby's way. */
export function callsIn(code: Code, names: RegExp): FunctionCall[] {
  const calls = code.masked.matchAll(/(?<![\w$]|\/\.)(?=((?:[\w$]+\.)?[\w$]+!?)((?:<[\w[\] ]*>)?\(| ?'))/g);
  const found: FunctionCall[] = [];
  let previous = -1;
  let covered = 0;
  for (const { 1: name = "", 2: opener = "", index } of calls) {
    const at = index + name.length + opener.length - 1;
    // `os.system(` is met again as `system(`.
    const isRepeat = at === previous;
    previous = at;
    if (isRepeat || !names.test(name)) continue;
    const span = opener.endsWith("(")
      ? { start: at + 1, end: code.closers.get(at) ?? endOfStatement(code, at + 1) }
      : { start: at, end: endOfStatement(code, at) };
    found.push({ name, ...span });
    covered += span.end - span.start;
    if (covered > MAX_COVERED) break;
  }
  return found;
}

/** Where an expression ends: at a semicolon, a line break or a closing bracket, outside its own brackets. */
export function endOfStatement({ masked, closers }: Code, start: number, alsoAt = ""): number {
  let at = start;
  for (; at < masked.length && !`;\n)]}${alsoAt}`.includes(masked.charAt(at)); at++) at = closers.get(at) ?? at;
  return at;
}

/** The spans between the commas of an argument list or an array. */
export function itemsIn(code: Code, { start, end }: Span): Span[] {
  const items: Span[] = [];
  for (let at = start, from = start; at <= end; at++) {
    if (at < end && code.masked[at] !== ",") at = Math.min(code.closers.get(at) ?? at, end - 1);
    else {
      const text = code.masked.slice(from, at);
      if (text.trim()) items.push({ start: at - text.trimStart().length, end: from + text.trimEnd().length });
      from = at + 1;
    }
  }
  return items;
}

export function literalsIn({ literals }: Code, { start, end }: Span): Literal[] {
  const firstFrom = (offset: number): number => {
    let [low, high] = [0, literals.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((literals[middle]?.start ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return literals.slice(firstFrom(start), firstFrom(end));
}
