import type { Action, FormatStep } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { CARETS, foldingPythonStack, isPythonLibrary } from "../parts/python-stack.ts";
import { SeenBlocks } from "../parts/repeated-blocks.ts";
import type { Causes } from "../parts/same-cause.ts";
import { at, atEveryLine, dropping, keeping, omitting } from "../parts/steps.ts";
import { CHAINED } from "./python-traceback.ts";

export const ENTRY_RULER = /^(?:_ ){10,200}_?$/;
export const WORKER = /^\[gw\d+\] \w+ -- Python /;
const SHORT_FRAME = /^([^\s:][^:]{0,500}):(\d+): in (\S{1,200})$/;
const LOCATION = /^[^\s:][^:]{0,500}:\d+: [\w.]{0,100}$/;
const ENDS_ENTRY = /^(?:_+ |={3,} |-{3,} |[^\s:][^:]{0,500}:\d+: (?:in \S{1,200}|[\w.]{0,100})$)/;
const SOURCE = /^ {4}/;
const MESSAGE = /^E(?: |$)/;
const VALUE = /^\w+ += /;
/** Such a value only repeats the name of a test or a function. */
const OPAQUE_VALUE = /^\w+ = <(?:[\w.<>]+ testMethod=\w+|function \S+ at 0x[\da-f]+)>$/;
/** A test's body says what it expects, so more of it stays than of the code that it calls. */
const LINES_BEFORE_FAILURE = { test: 30, other: 5 };

export const withoutAddresses = (text: string): string => text.replace(/ at 0x[\da-f]+>/g, ">");

/** Reads the tracebacks of pytest's failures. Make one per stream. */
export function failureEntries(currentTest: () => string, causes: Causes): FormatStep[] {
  const seen = new SeenBlocks();
  const referenceFor = (message: string[]): string | undefined => {
    const margin = /^E */.exec(message[0] ?? "")?.[0].length;
    const cause = message.map((line) => line.slice(margin)).join("\n");
    const reference = currentTest() === "" ? undefined : causes.earlier(cause, currentTest())?.reference;
    return reference !== undefined && reference.length < cause.length ? reference : undefined;
  };
  const shortMessage: Action = (page) => {
    const count = page.count(MESSAGE);
    const reference = page.last || count < page.remaining ? referenceFor(page.slice(0, count)) : undefined;
    if (reference) page.shorten(count, `E   ${reference}`);
    else page.keep(count);
  };
  /** Lines before this one were searched for an entry in vain. */
  let searched: { page: Page; until: number } | undefined;
  const longEntry: Action = (page) => {
    if (searched?.page === page && page.position < searched.until) return;
    const size = page.count((line) => !ENDS_ENTRY.test(line));
    const marked = page.slice(0, size).findIndex((line) => line.startsWith(">"));
    const location = page.peek(size) ?? "";
    if (marked === -1 || !LOCATION.test(location)) {
      searched = { page, until: page.position + size };
      return;
    }
    const message = page.slice(0, size).filter((line) => MESSAGE.test(line));
    const reference = referenceFor(message);
    const isRepeat = message.length > 0 && seen.repeats(page, size + 1, withoutAddresses);
    if (reference && isRepeat) {
      page.omit(size);
      page.restate(1, `${location} ${reference}`);
    } else showEntry(page, size, marked, seen, reference);
  };
  return [
    dropping(/^$/),
    dropping(ENTRY_RULER),
    omitting(WORKER),
    keeping(CHAINED),
    at(MESSAGE, shortMessage),
    foldingPythonStack({ frame: SHORT_FRAME, raised: (next) => MESSAGE.test(next ?? "") }),
    atEveryLine(longEntry),
  ];
}

/**
 * An entry is a function's arguments, its source down to the line marked `>`, any message, and its place. The place
 * moves to the top, as in pytest's short style, so that no ruler is needed between entries. A `reference` stands in for
 * the message.
 */
function showEntry(page: Page, size: number, marked: number, seen: SeenBlocks, reference: string | undefined): void {
  const location = page.peek(size) ?? "";
  const [mark, end] = [page.position + marked, page.position + size];
  const [library, raised] = [isPythonLibrary(location), !location.endsWith(": ")];
  const hidden = library && !raised;
  if (!hidden) page.note(location.trimEnd());
  while (page.position < end) {
    const line = page.line;
    if (page.position < mark && SOURCE.test(line)) {
      const count = page.count(SOURCE);
      if (library) page.omit(count);
      else showLeadUp(page, count, seen.repeats(page, count));
    } else if (line === "" || (!raised && CARETS.test(line))) page.drop();
    else if (reference && MESSAGE.test(line)) page.shorten(page.count(MESSAGE), `E   ${reference}`);
    else if (OPAQUE_VALUE.test(line)) page.omit();
    else if (hidden && (VALUE.test(line) || SOURCE.test(line) || page.position === mark)) page.omit();
    else page.keep();
  }
  if (hidden) page.omit();
  else page.drop();
}

/** Of the source before the failing line, the function's name and the last lines stay. */
function showLeadUp(page: Page, count: number, repeated: boolean): void {
  const lines = page.slice(0, count);
  const head = lines.findIndex((line) => /^ +(?:async )?def /.test(line));
  const wanted = LINES_BEFORE_FAILURE[lines[head]?.includes("def test") ? "test" : "other"];
  const docstringEnd = lines.findLastIndex((line) => line.trim() === '"""');
  const from = repeated
    ? count
    : Math.max(count - wanted, wanted === LINES_BEFORE_FAILURE.other ? docstringEnd + 1 : 0);
  for (const index of lines.keys()) {
    if (index >= from || index === head) page.keep();
    else page.omit();
    if (index === from - 1 && index !== head) page.note("    [...]");
  }
}
