import type { Span } from "../line.ts";
import { UNKNOWN } from "../marks.ts";
import { type Code, callsIn, endOfStatement, itemsIn, type Literal, literalsIn, MAX_COVERED } from "./code.ts";

/** Each name costs a search through the code. */
const MAX_NAMES = 50;
const MAX_SOURCES = 100;

/** The strings that may end up in some expressions: by themselves, or through variables, loops and the code's own functions. */
export function literalsReaching(code: Code, spans: readonly Span[]): Literal[] {
  const found = new Map<number, Literal>();
  const followed = new Set<string>();
  const queue = spans.map((span) => ({ span, grows: false }));
  let covered = 0;
  for (const { span, grows } of queue) {
    covered += span.end - span.start;
    if (covered > MAX_COVERED) break;
    for (const literal of literalsIn(code, span)) {
      found.set(literal.start, grows ? { ...literal, value: `${literal.value} ${UNKNOWN}` } : literal);
    }
    for (const [name] of code.masked.slice(span.start, span.end).matchAll(/(?<![\w$.])[A-Za-z_$][\w$]*(?![\w$(])/g)) {
      if (followed.has(name) || followed.size >= MAX_NAMES) continue;
      followed.add(name);
      const word = `(?<![\\w$.])${name.replaceAll("$", "\\$")}(?![\\w$])`;
      const grows = new RegExp(`${word} *(\\+=|\\.=|<<)`).test(code.masked);
      for (const source of sourcesOf(word, code)) queue.push({ span: source, grows });
    }
  }
  return [...found.values()];
}

/** The expressions that a name gets its value from. `word` is a pattern for the name. */
function sourcesOf(word: string, code: Code): Span[] {
  const { masked } = code;
  const all = (pattern: string): RegExpExecArray[] =>
    [...masked.matchAll(new RegExp(pattern, "g"))].slice(0, MAX_SOURCES);
  const assigned = all(`${word}(?:(?:: *[\\w[\\]]+)? *:?=(?![=>~])| +(?:of|in) )\\s*`).map(({ 0: lead, index }) => {
    const start = index + lead.length;
    return { start, end: endOfStatement(code, start, / (of|in) /.test(lead) ? ":" : "") };
  });
  // `list.forEach((name) =>`, `list.each do |name|`, `foreach ($list as $name)` and `with open(...) as name`.
  const iterated = all(`(?:\\.(?:forEach|map|each)\\b[ ({]*(?:async|do)?[ (|]*| as )${word}`).map(({ index: end }) => {
    const opener = masked[end - 1] === "]" ? masked.lastIndexOf("[", end) : end;
    return { start: masked.lastIndexOf("\n", opener - 1) + 1, end };
  });
  const parameters = `\\([^()]{0,200}${word}[^()]{0,200}\\)`;
  const passed = all(
    `\\b(?:def|function|func) +([\\w$]+) *${parameters}|(?<![\\w$])([\\w$]+) *= *(?:async *)?(?:${parameters}|${word}) *=>`,
  ).flatMap(({ 1: declared, 2: name = declared ?? "" }) =>
    callsIn(code, new RegExp(`(^|\\.)${name.replaceAll("$", "\\$")}$`)).flatMap((call) => itemsIn(code, call)),
  );
  return [...assigned, ...iterated, ...passed];
}
