import type { FormatStep } from "../core/format.ts";
import { comingLater } from "../parts/ahead.ts";
import { trimmingExcerpt } from "../parts/excerpts.ts";
import { foldingSameCause } from "../parts/same-cause.ts";
import { at, between, formatOf, omitting, restating, Section } from "../parts/steps.ts";
import { foldingNodeFrames, NODE_FRAMES } from "./node-stack.ts";

const START = /^(?: (?:RUN|DEV) {2}v\d| [✓❯] .{1,300} \(\d+ tests?[ )]|⎯{3})/;
/** Behind `| tail` a pass may come first. Any program could print one, so it counts only if the totals follow. */
const SIGNATURES = [START, /^ {3,20}✓ .{1,500} \d+ms$/];
const PASS = /^ {1,20}✓ .+(?: \d+ms| \(\d+ tests?\))$/;
/** The list names a failure and gives its message; the report below does both again. */
const LISTED_FAILURE = /^ {3,20}(?:× .+ \d+ms|→ .+)$/;
const FAILURE = /^ FAIL {2}/;
const FRAME = /^ ❯ .{1,1000}:\d+:\d+$/;
const RULER = /^⎯+(?:\[\d+\/\d+\]⎯)?$/;
const DURATION = /^( {3}Duration {2}[\d.]+m?s) \(transform /;

export const vitest = formatOf("vitest", SIGNATURES, () => [
  between(
    SIGNATURES,
    /^ {3}Duration {2}/,
    foldingList(),
    foldingSameCause({
      title: FAILURE,
      nameIn: (title) => title.replace(FAILURE, ""),
      isBody: (line) => !FAILURE.test(line) && !line.startsWith("⎯"),
      frame: FRAME,
      library: NODE_FRAMES.library,
    }),
    foldingNodeFrames(FRAME),
    trimmingExcerpt,
    at(RULER, (page) => page.drop(1 + page.count(/^$/, 1))),
    restating(/^⎯+ ([\w ]{1,40}) ⎯+$/, "$1"),
    omitting(/^ {3}Start at {2}[\d:]+$/),
  ),
  at(DURATION, (page) => page.shorten(1, DURATION.exec(page.line)?.[1] ?? page.line)),
]);

function foldingList(): FormatStep[] {
  const reportFollows = comingLater(/^ Test Files {2}\d+ failed/);
  const totalsFollow = comingLater(/^ Test Files {2}\d/);
  const report = new Section([/^⎯/], /^ Test Files /);
  const testOutput = new Section([/^std(?:out|err) \| /], /^$/);
  const inList = (): boolean => !report.inside && !testOutput.inside;
  let started = false;
  return [
    at(START, () => {
      started = true;
    }),
    ...report.steps,
    ...testOutput.steps,
    at(PASS, (page) => {
      if (inList() && (started || totalsFollow(page))) page.omit();
    }),
    at(LISTED_FAILURE, (page) => {
      if (inList() && reportFollows(page)) page.omit();
    }),
  ];
}
