import type { FormatStep } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { isPythonLibrary } from "../parts/python-stack.ts";
import { at, dropping, formatOf } from "../parts/steps.ts";

const WARNING = /^([^\s:][^:]{0,500}(?:\.py|>):\d+): (\w{0,60}Warning): (.*)$/;
const TEST_OR_PLACE = /^[^\s:]+(?:::\S.*|:\d+|: \d+ (?:tests? with )?warnings?)$/;
const DEPRECATION = /Deprecat|RemovedIn/;
const MAX_REMEMBERED = 1000;

interface Warning {
  place: string;
  category: string;
  text: string;
  /** Its lines, the source included. */
  size: number;
}

/** Python prints a warning once per place, so one cause can fill a screen. */
export const pythonWarnings = formatOf("python-warnings", [/^[^\s:][^:]{0,500}\.py:\d+: \w{0,60}Warning: /], () => {
  const seen = new Set<string>();
  return [
    at(WARNING, (page) => {
      const warning = printedWarning(page);
      if (!warning) return;
      showWarning(page, warning, seen);
      const places: string[] = [];
      for (let next = printedWarning(page); next?.text === warning.text; next = printedWarning(page)) {
        if (!isPythonLibrary(next.place)) places.push(next.place);
        page.omit(next.size);
      }
      if (places.length > 0) page.note(`[also at ${listPlaces(warning.place, places)}]`);
    }),
  ];
});

function printedWarning(page: Page): Warning | undefined {
  const warning = parse(page.line, 1);
  // Python has no source to show for a place such as `<string>`.
  if (warning?.place.includes(".py:") && /^ {2}(?!File ")\S/.test(page.peek(1) ?? "")) warning.size++;
  return warning;
}

/** Each place once, and a file's name only where it changes. */
function listPlaces(first: string, places: string[]): string {
  const fileOf = (place: string | undefined): string | undefined => place?.slice(0, place.lastIndexOf(":") + 1);
  const distinct = [...new Set(places)];
  return distinct
    .map((place, index) => {
      const file = fileOf(place) ?? "";
      return file === fileOf(distinct[index - 1] ?? first) ? `line ${place.slice(file.length)}` : place;
    })
    .join(", ");
}

/** Reads pytest's summary: for each warning, the tests that met it, then its text and source, indented. */
export function warningsSummary(): FormatStep[] {
  const seen = new Set<string>();
  const entry = at(TEST_OR_PLACE, (page) => {
    const tests = 1 + page.count(TEST_OR_PLACE, 1);
    const size = page.count(/^ {2}/, tests);
    const warning = size > 0 ? parse(page.peek(tests)?.slice(2) ?? "", size) : undefined;
    if (!warning) page.keep(tests);
    else if (DEPRECATION.test(warning.category) && isPythonLibrary(warning.place)) page.omit(tests + size);
    else {
      const named = Number(page.line.includes("::") && !seen.has(warning.text) && !DEPRECATION.test(warning.category));
      page.keep(named);
      page.omit(tests - named);
      showWarning(page, warning, seen);
    }
  });
  return [dropping(/^$|^-- Docs: https:/), entry];
}

function parse(line: string, size: number): Warning | undefined {
  const found = WARNING.exec(line);
  if (!found) return undefined;
  const [, place = "", category = ""] = found;
  return { place, category, text: line.slice(place.length + 2), size };
}

function showWarning(page: Page, { place, category, text, size }: Warning, seen: Set<string>): void {
  if (seen.has(text)) {
    page.shorten(size, `${place}: ${category} as above`);
    return;
  }
  if (seen.size < MAX_REMEMBERED && text.length < 2000) seen.add(text);
  const saysNothing = isPythonLibrary(place) || /^ +(?:\w+\.)?warn\(/.test(page.peek(size - 1) ?? "");
  const source = Number(size > 1 && saysNothing);
  page.keep(size - source);
  page.omit(source);
}
