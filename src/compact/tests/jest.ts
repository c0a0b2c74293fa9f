import type { Page } from "../core/page.ts";
import { trimmingExcerpt } from "../parts/excerpts.ts";
import { foldingRepeatedFailures } from "../parts/repeated-blocks.ts";
import { at, between, dropping, formatOf, omitting } from "../parts/steps.ts";

const LIST_START = /^(?: ?(?:PASS|FAIL) .{1,300}\.[cm]?[jt]sx?(?: \(.{1,60}\))?$| {2,40}✓ .+ \(\d+ ms\)$)/;
/** What follows the list holds the tests' own prints, which may look like anything. */
const LIST_END = /^(?: {2}(?:● |console\.)|Test Suites: )/;

export const jest = formatOf("jest", [LIST_START, /^ {2}● \S/], () => [
  between([LIST_START], LIST_END, at(/^ ?PASS /, omitPassedFile), omitting(/^ {2,40}✓ /)),
  foldingRepeatedFailures(/^ {2}● /, (line) => line.startsWith("    ")),
  trimmingExcerpt,
  dropping(/^Snapshots: {3}0 total$/),
]);

/** The line stays where it heads something, such as what the file's tests printed. */
function omitPassedFile(page: Page): void {
  if (LIST_START.test(page.line) && !page.peek(1)?.startsWith("  ")) page.omit();
}
