import type { LineFilter } from "../../config/schemas.ts";
import type { Format } from "../core/format.ts";
import { Page } from "../core/page.ts";
import { atEveryLine } from "../parts/steps.ts";
import { LineFilterReader } from "./line-filter.ts";

/** One of the user's filters, applied to what rtk's own formats make of the output. */
export const afterBuiltIn = (id: string, filter: LineFilter, formats: readonly Format[]): Format => ({
  id,
  start(call, nest) {
    const builtIn = nest?.(...formats.map((format) => format.start(call, nest)));
    const own = new LineFilterReader(filter);
    const read = (page: Page): void => {
      // Whether these are the last lines is known only when the output ends.
      if (filter.tail_lines !== undefined && page.defer()) return;
      const compacted = page.capture(() => builtIn?.read(page));
      const second = new Page(compacted, page.streamSize, page.last);
      own.read(second);
      page.omitted += second.omitted;
      page.shortened += second.shortened;
      page.restate(0, second.output);
    };
    return { steps: [atEveryLine(read)], summary: (exit) => [...(builtIn?.summary(exit) ?? []), ...own.summary(exit)] };
  },
});
