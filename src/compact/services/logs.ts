import { beginsLongCount, foldCounting } from "../core/counting.ts";
import type { Format, FormatStep, Reader } from "../core/format.ts";
import { charactersIn } from "../core/lines.ts";
import { SHOWN_WHOLE } from "../core/overflow.ts";
import { at, atEveryLine } from "../parts/steps.ts";
import { isWarning } from "./log-kinds.ts";
import { LogReader } from "./log-reader.ts";
import { INDENTED, STAMPED, WARNING } from "./log-stamps.ts";

/** The output of `docker logs` and its like, in which every line is part of the log. */
export const serviceLog: Format = {
  id: "service-log",
  start: () => new LogReader({ continuation: INDENTED, fewest: 5 }),
};

const REQUEST = /\b(?:GET|POST|PUT|PATCH|DELETE|HEAD) \//;
const FEWEST_IN_A_FLOOD = 100;

/** Log lines and warnings in any output. Only repeats, counts, a server's requests and floods fold: the rest may be results. */
export const stampedLog: Format = {
  id: "stamped-log",
  signatures: [STAMPED, WARNING],
  start() {
    const reader = new LogReader({
      fewest: 25,
      isRoutine: (line, count) => REQUEST.test(line) || (count >= FEWEST_IN_A_FLOOD && isWarning(line)),
    });
    const readingRun = (pattern: RegExp): FormatStep =>
      at(pattern, (page) => {
        if (foldCounting(page)) return;
        let lines = 1;
        while (pattern.test(page.peek(lines) ?? "") && !beginsLongCount(page, lines)) lines++;
        // A line with a stack under it stays, and the stack is another format's to read.
        reader.read(page, INDENTED.test(page.peek(lines) ?? "") ? lines - 1 : lines);
      });
    return { steps: [STAMPED, WARNING].map(readingRun), summary: () => reader.summary() };
  },
};

/** A log file: exact while the agent can show it whole, and folded if not. */
export const logDigest: Format = { id: "log-digest", document: { maxBytes: 2 << 20 }, start: digestLog };

const MOST_ERRORS_FIRST = 100;
const LONGEST_ERROR_FIRST = 250;

export function digestLog(): Reader {
  const reader = new LogReader({ continuation: INDENTED, fewest: 5, exact: true });
  let characters = 0;
  return {
    steps: [
      atEveryLine((page) => {
        const first = characters === 0;
        if (characters <= SHOWN_WHOLE + 1) characters += charactersIn(page.rawRest);
        // The count includes a final newline, which the file may lack.
        if (characters <= SHOWN_WHOLE + 1) return page.verbatim(page.remaining);
        reader.read(page);
        if (!first || page.omitted === 0 || reader.firstErrors.length === 0 || charactersIn(page.output) < SHOWN_WHOLE)
          return;
        const errors = reader.firstErrors.slice(0, MOST_ERRORS_FIRST).map((line) => line.slice(0, LONGEST_ERROR_FIRST));
        page.output.unshift("[each kind of error, once:]", ...errors, "[the log from its start:]");
      }),
    ],
    summary: () => reader.summary(),
  };
}
