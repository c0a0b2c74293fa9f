import type { Action, Format, Reader } from "../core/format.ts";
import { at, atEveryLine } from "../parts/steps.ts";
import { charactersIn, SHOWN_WHOLE } from "./limits.ts";
import { LogReader } from "./log-reader.ts";
import { INDENTED, STAMPED } from "./log-stamps.ts";

/** The output of `docker logs` and its like, in which every line is part of the log. */
export const serviceLog: Format = {
  id: "service-log",
  start: () => new LogReader({ continuation: INDENTED, fewest: 5 }),
};

/** Log lines in any output. Their numbers may be a script's results, so only a kind with many lines folds. */
export const stampedLog: Format = {
  id: "stamped-log",
  signatures: [STAMPED],
  start() {
    const reader = new LogReader({ fewest: 25 });
    const readRun: Action = (page) => {
      const lines = 1 + page.count(STAMPED, 1);
      // A line with a stack under it stays, and the stack is another format's to read.
      reader.read(page, INDENTED.test(page.peek(lines) ?? "") ? lines - 1 : lines);
    };
    return { steps: [at(STAMPED, readRun)], summary: () => reader.summary() };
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
