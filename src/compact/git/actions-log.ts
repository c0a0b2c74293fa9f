import type { Format } from "../core/format.ts";
import { at, formatOf } from "../parts/steps.ts";

/** Job, step and time. A log's first line has a byte order mark. */
const PREFIX = /^([^\t]{1,100}\t[^\t]{1,200}\t)\ufeff?(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)\.\d{7}Z ?/;

/** `gh run view --log`, with the job, the step and the time said once for each step. */
export const actionsLog: Format = formatOf("git.actions-log", [PREFIX], () => [
  at(PREFIX, (page) => {
    const [, step = "", from] = PREFIX.exec(page.line) ?? [];
    const texts: string[] = [];
    let until = from;
    page.count((line) => {
      const match = PREFIX.exec(line);
      if (match?.[1] !== step) return false;
      until = match[2];
      texts.push(line.slice(match[0].length));
      return true;
    });
    if (texts.length === 1) page.keep();
    else
      page.shorten(texts.length, [
        `[${step.trimEnd().replace("\t", " > ")}, ${from}Z to ${until?.slice(11)}]`,
        ...texts,
      ]);
  }),
]);
