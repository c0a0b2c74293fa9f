import type { FormatStep } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { atEveryLine } from "./steps.ts";

/** `12 | code`, `> 12 │ code`, and the `12 - old` and `12 + new` of a suggested fix. */
const SOURCE = /^[ >]{0,12}\d{1,9}(?: ?[|│]| [-+~](?: |$))/;
const ANNOTATION = /^ {1,16}[|│]/;
/** Nothing, or only the lines that lead down to a label. */
const BLANK = /^[ |│]*$/;
const UNDERLINE = /^ {1,16}[|│] [ ~]*\^[ ~^]*$/;

/**
 * Takes a source excerpt with a gutter, as compilers, linters and test runners print it. Source lines and labels stay,
 * aligned. Empty gutter lines go, and so does an underline without a label: use it where the heading gives the column.
 */
export const trimmingExcerpt: FormatStep = atEveryLine(trimExcerpt);

function trimExcerpt(page: Page): void {
  const lead = ANNOTATION.test(page.line) && BLANK.test(page.line) ? 1 : 0;
  if (!SOURCE.test(page.peek(lead) ?? "")) return;
  for (let left = page.count(isInGutter); left > 0; left--) {
    if (BLANK.test(page.line) || (UNDERLINE.test(page.line) && !leadsToLabel(page.peek(1) ?? ""))) page.drop();
    else page.keep();
  }
}

const leadsToLabel = (next: string): boolean => ANNOTATION.test(next) && !/^ *[|│] *$/.test(next);

const BARE_UNDERLINE = /^[ \t~]*\^[ ~^]*$/;

/** How many lines an excerpt takes at `offset`: with a gutter, or one bare source line and its underline. */
export function excerptSize(page: Page, offset: number): number {
  if (SOURCE.test(page.peek(offset) ?? "")) return page.count(isInGutter, offset);
  return BARE_UNDERLINE.test(page.peek(offset + 1) ?? "") ? 2 : 0;
}

/** Takes a source line without a gutter and drops its underline, unless a suggested fix is lined up under that. */
export function trimBareExcerpt(page: Page): void {
  if (!BARE_UNDERLINE.test(page.peek(1) ?? "")) return;
  page.keep();
  if (/^\s/.test(page.peek(1) ?? "")) page.keep();
  else page.drop();
}

const isInGutter = (line: string): boolean => SOURCE.test(line) || ANNOTATION.test(line);
