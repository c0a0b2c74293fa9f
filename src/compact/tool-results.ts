// Lossless passes over the results of tools other than the shell.
import type { Call } from "../command/call.ts";
import { compactWhole } from "./core/compactor.ts";
import type { Format } from "./core/format.ts";
import type { Archive } from "./core/ledger.ts";
import { pathList } from "./files/paths.ts";
import { searchResults } from "./files/search.ts";

/** Below this, the note would be no shorter than the lines. */
const LEAST_ECHO_LINES = 6;
/** How many places of a much repeated line are tried as the start of an echo. */
const MOST_STARTS = 20;
const READS_FILES = /read|file|blob|raw|source|contents?(?![a-z])|(?<![a-z])(cat|view|open)(?![a-z])/i;
const NAMES_FILE = /(path|file|filename|uri)s?$/i;

/** With nowhere to store the raw text, a format can leave nothing out. */
const NO_ARCHIVE: Archive = { append: () => undefined, close: () => {} };

/** As for ripgrep's output. It is given no pattern, so no long line is cut. */
export const groupedMatches = (text: string, withContext: boolean): string =>
  restated(text, searchResults, { program: "rg", args: withContext ? ["-H", "-C1"] : ["-H"] });

export const groupedPaths = (text: string): string => restated(text, pathList);

function restated(text: string, format: Format, call?: Call): string {
  const plan = { rule: format.id, readers: [() => format.start(call)], recognised: [], exact: true, cutsToFit: false };
  return compactWhole(plan, NO_ARCHIVE, Buffer.from(text)).bytes.toString();
}

/** Folds each stretch that repeats the model's own text. Its first and last line stay, to show where it landed. */
export function withoutEcho(echo: string, written: string): string {
  const [lines, own] = [echo.split("\n"), written.split("\n")];
  const places = new Map<string | undefined, number[]>();
  for (const [place, line] of own.entries())
    places.set(line, [...(places.get(line) ?? []), place].slice(0, MOST_STARTS));
  const lengthFrom = (at: number, place: number): number => {
    let length = 0;
    while (at + length < lines.length && lines[at + length] === own[place + length]) length++;
    return length;
  };
  const shown: (string | undefined)[] = [];
  for (let at = 0; at < lines.length; ) {
    const starts = places.get(lines[at]) ?? [];
    const length = Math.max(0, ...starts.map((place) => lengthFrom(at, place)));
    shown.push(lines[at]);
    if (length >= LEAST_ECHO_LINES) shown.push(`[${length - 2} lines as you wrote them]`, lines[at + length - 1]);
    at += length >= LEAST_ECHO_LINES ? length : 1;
  }
  return shown.join("\n");
}

/** Works on the text, because parsing would round large numbers, reorder keys and drop repeated ones. */
export function withoutJsonWhitespace(text: string): string {
  try {
    if (typeof JSON.parse(text) !== "object") return text;
  } catch {
    return text;
  }
  let inString = false;
  return text.replace(/\\.|"|[ \t\r\n]+/g, (token) => {
    if (token === '"') inString = !inString;
    return inString || token === '"' ? token : "";
  });
}

/** An MCP tool may return a JSON file, which the model must have byte for byte to edit it. Errs towards true. */
export const mayBeFileRead = (tool: string, input: object): boolean =>
  READS_FILES.test(tool) || Object.keys(input).some((key) => NAMES_FILE.test(key));
