import type { Search } from "../commands/search-options.ts";

/** Longer than any line that a person wrote: minified code, a source map, data. */
const LONGEST_WHOLE = 1000;
const MARGIN = 120;
const MOST_PLACES = 5;
/** Text that every match must hold cannot be read off a pattern with groups, nor from one with these escapes. */
const TOO_INTRICATE = /\(.*\)|\[[^\]]*\||\\[xpPu\d]|\[[:^]?\]|\[:/;
/** A class, an escape or a wildcard, or any character that a quantifier makes optional. */
const NOT_LITERAL = /\[[^\]]*\]|\\?\{[^}]*\}|[^\]\\]?\\?(?:[*?]|(?=\{))|\\.|[.+^$]/;

/**
 * Cuts a huge line down to its start and the surroundings of its matches; undefined if it is to stay whole.
 * The caller's pattern is never run: it is in another dialect, and could take any time.
 */
export function excerpting(search: Search | undefined): (line: string) => string | undefined {
  const branches = search ? branchesOf(search) : [];
  const words = search?.options.has("F") ? branches : branches.map(longestLiteral);
  if (!search || words.length === 0 || words.some((word) => word.length < 3)) return () => undefined;
  const source = words.map((word) => word.replace(/\W/g, "\\$&")).join("|");
  const anyWord = new RegExp(source, search.options.has("i") ? "gi" : "g");
  // Only then is each place that is found sure to be a match, so that the first few can stand for all.
  const literal = !search.options.has("w") && words.every((word, index) => word === branches[index]);

  return (line) => {
    if (line.length <= LONGEST_WHOLE) return undefined;
    const places: RegExpExecArray[] = [];
    let further = 0;
    for (const place of line.matchAll(anyWord)) {
      if (places.length < MOST_PLACES) places.push(place);
      else further++;
    }
    if (places.length === 0 || (further > 0 && !literal)) return undefined;
    const cut = around(line, places) + (further > 0 ? ` [${further} more matches in this line]` : "");
    return cut.length < line.length / 2 ? cut.toWellFormed() : undefined;
  };
}

/** The alternatives of all patterns; none if they cannot tell where a line is of interest. */
function branchesOf({ patterns, options }: Search): string[] {
  if (["f", "o", "v"].some((option) => options.has(option))) return [];
  const lines = patterns.flatMap((pattern) => pattern.split("\n"));
  if (options.has("F")) return lines;
  return lines.some((pattern) => TOO_INTRICATE.test(pattern)) ? [] : lines.flatMap((line) => line.split(/\\?\|/));
}

const longestLiteral = (branch: string): string =>
  branch.split(NOT_LITERAL).sort((a, b) => b.length - a.length)[0] ?? "";

function around(line: string, places: readonly RegExpExecArray[]): string {
  // The file's name, however long, is never cut.
  let shownTo = line.slice(0, 400).indexOf(":") + 1 + MARGIN;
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
