import type { Page } from "../core/page.ts";
import { comingLater } from "../parts/ahead.ts";
import { trimmingExcerpt } from "../parts/excerpts.ts";
import { anyOf, between, formatOf, omitting, restating, type Step } from "../parts/steps.ts";
import { foldingNodeFrames } from "./node-stack.ts";

const START = /^(?: (?:RUN|DEV) {2}v\d| [✓❯] .{1,300} \(\d+ tests?[ )]|⎯{3})/;
/** Behind `| tail` a pass may come first. Any program could print one, so it counts only if the totals follow. */
const SIGNATURE = anyOf(START, /^ {3,20}✓ .{1,500} \d+ms$/);
const PASS = /^ {1,20}✓ .+(?: \d+ms| \(\d+ tests?\))$/;
/** The list names a failure and gives its message; the report below does both again. */
const LISTED_FAILURE = /^ {3,20}(?:× .+ \d+ms|→ .+)$/;

export const vitest = formatOf("vitest", SIGNATURE, () => [
  between(
    SIGNATURE,
    /^ {3}Duration {2}/,
    foldingList(),
    foldingNodeFrames(/^ ❯ .{1,1000}:\d+:\d+$/),
    trimmingExcerpt,
    droppingRuler,
    restating(/^⎯+ ([\w ]{1,40}) ⎯+$/, "$1"),
    omitting(/^ {3}Start at {2}[\d:]+$/),
  ),
  (page) => {
    const total = /^( {3}Duration {2}[\d.]+m?s) \(transform /.exec(page.line)?.[1];
    if (total) page.shorten(1, total);
  },
]);

function foldingList(): Step {
  const reportFollows = comingLater(/^ Test Files {2}\d+ failed/);
  const totalsFollow = comingLater(/^ Test Files {2}\d/);
  let started = false;
  let inTestOutput = false;
  let inReport = false;
  return (page) => {
    started ||= START.test(page.line);
    inReport = page.line.startsWith("⎯") || (inReport && !page.line.startsWith(" Test Files "));
    inTestOutput = /^std(?:out|err) \| /.test(page.line) || (inTestOutput && page.line !== "");
    if (inTestOutput || inReport) return;
    if (PASS.test(page.line) && (started || totalsFollow(page))) page.omit();
    else if (LISTED_FAILURE.test(page.line) && reportFollows(page)) page.omit();
  };
}

function droppingRuler(page: Page): void {
  if (/^⎯+(?:\[\d+\/\d+\]⎯)?$/.test(page.line)) page.drop(1 + page.count(/^$/, 1));
}
