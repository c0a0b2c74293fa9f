import type { Search } from "../commands/search-options.ts";

/** Longer than any line that a person wrote: minified code, a source map, data. */
const LONGEST_WHOLE = 1000;
const MARGIN = 120;
const MOST_PLACES = 5;
/** Text that every match must hold cannot be read off a pattern with groups, nor from one with these escapes. */
const TOO_INTRICATE = /[()]|\\[xpPu\d]|\[[:^]?\]|\[:/;
/** A class, an escape or a wildcard, or any character that a quantifier makes optional. */
const NOT_LITERAL = /\[[^\]]*\]|\\?\{[^}]*\}|[^\]\\]?\\?(?:[*?]|(?=\{))|\\.|[.+^$]/;

/**
 * Cuts a huge line down to its start and the surroundings of its matches; undefined if it is to stay whole.
 * The caller's pattern is never run: it is in another dialect, and could take any time.
 */
export function excerpting(search: Search | undefined): (line: string) => string | undefined {
  const words = search && !search.options.has("o") && !search.options.has("v") ? wordsOf(search) : [];
  if (words.length === 0 || words.some((word) => word.length < 3)) return () => undefined;
  const anyWord = new RegExp(words.map((word) => word.replace(/\W/g, "\\$&")).join("|"), "gi");
  // Only then is each place that is found sure to be a match, so that the first few can stand for all.
  const literal = (found: string): boolean => search?.patterns.includes(found) === true && !search.options.has("w");

  return (line) => {
    if (line.length <= LONGEST_WHOLE) return undefined;
    const places: RegExpExecArray[] = [];
    let further = 0;
    for (const place of line.matchAll(anyWord)) {
      if (places.length < MOST_PLACES) places.push(place);
      else further++;
    }
    if (places.length === 0 || (further > 0 && !places.some(([found]) => literal(found)))) return undefined;
    const cut = around(line, places) + (further > 0 ? ` [${further} more matches in this line]` : "");
    return cut.length < line.length / 2 ? cut.toWellFormed() : undefined;
  };
}

/** For each alternative of each pattern, the longest text that a match must hold. */
function wordsOf({ patterns, options }: Search): string[] {
  if (options.has("f")) return [];
  const lines = patterns.flatMap((pattern) => pattern.split("\n"));
  if (options.has("F")) return lines;
  if (lines.some((pattern) => TOO_INTRICATE.test(pattern))) return [];
  return lines
    .flatMap((pattern) => pattern.split(/\\?\|/))
    .map((branch) => branch.split(NOT_LITERAL).sort((a, b) => b.length - a.length)[0] ?? "");
}

function around(line: string, places: readonly RegExpExecArray[]): string {
  let shownTo = MARGIN;
  let text = line.slice(0, shownTo);
  const skipTo = (index: number): void => {
    if (index <= shownTo) return;
    text += `[… ${index - shownTo} characters …]`;
    shownTo = index;
  };
  for (const place of places) {
    skipTo(place.index - MARGIN);
    const end = place.index + place[0].length + MARGIN;
    text += line.slice(shownTo, end);
    shownTo = end;
  }
  skipTo(line.length);
  return text;
}
