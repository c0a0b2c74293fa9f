import { foldCounting } from "./counting.ts";
import type { Page } from "./page.ts";
import { withoutLikeFrames } from "./terminal.ts";

const FEWEST_TO_FOLD = 4;
/** Repeats in a diff, in JSON or in a table of numbers are data, not noise. */
const MAY_BE_DATA = /^(?:[ +-]|\s*(?:["{}\]]|\[\s*(?:$|["{[])|(?:true|false|null),?$))|^[^A-Za-z]*$|,$/;

/** What happens to a line that no format knows: it stays, but a run of the same line, or of lines that only count, is folded. */
export function keepUnknownLine(page: Page): void {
  const line = page.line;
  const folded = line.includes("\r") ? withoutLikeFrames(line) : line;
  if (folded !== line) {
    page.shorten(1, folded);
    return;
  }
  if (foldCounting(page)) return;
  const run = page.count((other) => other === line);
  if (run < FEWEST_TO_FOLD || MAY_BE_DATA.test(line)) {
    page.keep(run);
    return;
  }
  page.keep();
  page.omit(run - 1);
  page.note(`[the line above, ${run} times in all]`);
}
