import type { Page } from "../core/page.ts";
import { trimmingExcerpt } from "../parts/excerpts.ts";
import { foldingRepeatedFailures } from "../parts/repeated-blocks.ts";
import { foldingSameCause } from "../parts/same-cause.ts";
import { at, between, dropping, formatOf, omitting } from "../parts/steps.ts";
import { plainSuiteSize } from "./js-suites.ts";
import { NODE_FRAMES } from "./node-stack.ts";

const LIST_START = /^(?: ?(?:PASS|FAIL) .{1,300}\.[cm]?[jt]sx?(?: \(.{1,60}\))?$| {2,40}✓ .+ \(\d+ ms\)$)/;
/** What follows the list holds the tests' own prints, which may look like anything. */
const LIST_END = /^(?: {2}(?:● |console\.)|Test Suites: )/;
const PASS = /^ {2,40}✓ /;

export const jest = formatOf("jest", [LIST_START, /^ {2}● \S/], () => [
  between(
    [LIST_START],
    LIST_END,
    at(/^ ?PASS /, omitPassedFile),
    omitting(PASS),
    at(/^ {2}/, (page) => page.omit(plainSuiteSize(page, (line) => PASS.test(line)))),
  ),
  foldingSameCause({
    title: /^ {2}● (?!Console$)/,
    isBody: (line) => line === "" || line.startsWith("    "),
    ...NODE_FRAMES,
  }),
  foldingRepeatedFailures(/^ {2}● /, (line) => line.startsWith("    ")),
  trimmingExcerpt,
  dropping(/^Snapshots: {3}0 total$/),
]);

/** The line stays where it heads something, such as what the file's tests printed. */
function omitPassedFile(page: Page): void {
  if (LIST_START.test(page.line) && !page.peek(1)?.startsWith("  ")) page.omit();
}
