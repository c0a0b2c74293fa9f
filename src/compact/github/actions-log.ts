import type { Format, Nest } from "../core/format.ts";
import { Page } from "../core/page.ts";
import { at, dropping } from "../parts/steps.ts";

/** Job, step and time. A log's first line has a byte order mark. */
export const LOG_PREFIX = /^([^\t]{1,100}\t[^\t]{1,200}\t)\ufeff?(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)\.\d{7}Z ?/;
/** gh spells the escape character out. */
const COLOUR = /\^\[\[[\d;]{0,20}m/g;

/** `gh run view --log`, with the job, the step and the time said once for each step, whose output is then read as usual. */
export const actionsLog: Format = {
  id: "git.actions-log",
  signatures: [LOG_PREFIX],
  start(_, nest) {
    let current: { step: string; output: ReturnType<Nest> | undefined } | undefined;
    const readStep = (page: Page): void => {
      const [, step = "", from] = LOG_PREFIX.exec(page.line) ?? [];
      const texts: string[] = [];
      let until = from;
      page.count((line) => {
        const match = LOG_PREFIX.exec(line);
        if (match?.[1] !== step) return false;
        until = match[2];
        texts.push(line.slice(match[0].length).replace(COLOUR, ""));
        return true;
      });
      if (texts.length === 1) {
        page.keep();
        return;
      }
      if (current?.step !== step) current = { step, output: nest?.({ steps: [dropping(/^##\[endgroup\]$/)] }) };
      const part = new Page(texts, page.streamSize, page.last && texts.length === page.remaining);
      current.output?.read(part);
      part.keep(part.remaining);
      // Every line has lost its time.
      part.shortened = texts.length - part.omitted;
      page.pass(part);
      page.restate(0, [`[${step.trimEnd().replace("\t", " > ")}, ${from}Z to ${until?.slice(11)}]`, ...part.output]);
    };
    return { steps: [at(LOG_PREFIX, readStep)] };
  },
};
