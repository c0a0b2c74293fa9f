import type { FormatStep } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { SeenBlocks } from "../parts/repeated-blocks.ts";
import { at, between, dropping, formatOf, restating } from "../parts/steps.ts";

const HEADING = /^(\S[^━]{0,500}) ━{10,200}$/;
const SIGNATURE = /^\S{1,500} (?:(?:lint|assist)\/[\w/]{1,80}|format|parse)(?: {2}FIXABLE )? ━{10}/;
const EXCERPT = /^ {2}[ >] [ \d]{1,16} │/;
const CONTEXT = /^ {4,10}\d+ │/;

export const biome = formatOf("biome", [SIGNATURE], () => [
  between(
    [SIGNATURE],
    /^(?:Checked|Found) \d+ /,
    restating(HEADING, "$1"),
    dropping(/^ {2}$/),
    omittingRepeatedAdvice(),
    at(EXCERPT, omitContext),
  ),
  restating(/^(check|ci|lint|format) ━{10,200}$/, "$1"),
]);

/** Advice that introduces an excerpt stays, since the excerpt would be a riddle without it. */
function omittingRepeatedAdvice(): FormatStep {
  const seen = new SeenBlocks();
  return at(/^ {2}i /, (page) => {
    if (!EXCERPT.test(page.peek(2) ?? "") && seen.repeats(page, 1)) page.omit();
  });
}

/** Around the lines marked `>`. A suggested fix has no such mark, and stays whole. */
function omitContext(page: Page): void {
  const size = page.count(EXCERPT);
  const marked = page.count((line) => EXCERPT.test(line) && !line.startsWith("  >")) < size;
  for (let left = size; left > 0; left--) {
    if (marked && CONTEXT.test(page.line)) page.omit();
    else page.keep();
  }
}
