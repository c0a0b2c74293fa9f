import type { Page } from "../core/page.ts";
import { comingLater } from "../parts/ahead.ts";
import { foldingSameCause } from "../parts/same-cause.ts";
import { at, between, formatOf, Section } from "../parts/steps.ts";
import { plainSuiteSize } from "./js-suites.ts";
import { NODE_FRAMES } from "./node-stack.ts";

const BANNER = /^[>$] .{0,200}\bmocha\b/;
const TOTALS = /^ {2}\d+ passing \(\d+\w{1,2}\)$/;
const FAILING = /^ {2}\d+ failing$/;
const PASS = /^(?: {2}){1,20}[✔✓] /;
const LISTED_FAILURE = /^(?: {2}){2,20}(\d+)\) /;
const REPORTED_FAILURE = /^ {2}(\d+)\) /;

/** Many programs print ticks, so they count as passes only between a start of mocha and its totals. */
export const mocha = formatOf("mocha", [BANNER, /^ {4,40}✔ /, FAILING], (call) => {
  const totalsFollow = comingLater(TOTALS);
  const run = new Section([BANNER], TOTALS, call !== undefined);
  const inList = (page: Page): boolean => run.inside || totalsFollow(page);
  const lastReported = lastReportedFailure();
  const omitPlainSuite = (page: Page): void => {
    if (!inList(page)) return;
    // The report names a failure again, with its suites.
    const isPlain = (line: string): boolean =>
      PASS.test(line) || Number(LISTED_FAILURE.exec(line)?.[1]) <= lastReported(page);
    const size = plainSuiteSize(page, isPlain);
    page.omit(size);
    if (size > 0 && page.line === "" && page.output.at(-1) === "") page.drop();
  };
  return [
    run.steps,
    at(PASS, (page) => {
      if (inList(page)) page.omit();
    }),
    at(/^(?: {2}){1,20}\S/, omitPlainSuite),
    between(
      [FAILING],
      BANNER,
      foldingSameCause({
        title: REPORTED_FAILURE,
        titleSize,
        isBody: (line) => !REPORTED_FAILURE.test(line),
        ...NODE_FRAMES,
      }),
    ),
  ];
});

/** The suites and the test stand on a line each, and the last ends in a colon. */
function titleSize(page: Page): number {
  const size = 1 + page.count(/^ {7}.*[^:]$/, 1);
  return page.line.endsWith(":") ? 1 : page.peek(size)?.endsWith(":") ? size + 1 : 0;
}

/** The highest number in a page's report of failures. */
function lastReportedFailure(): (page: Page) => number {
  const known = new WeakMap<Page, number>();
  return (page) => {
    if (!known.has(page)) {
      const lines = page.slice(0, page.remaining);
      const title = lines.some((line) => FAILING.test(line))
        ? lines.findLast((line) => REPORTED_FAILURE.test(line))
        : "";
      known.set(page, Number(REPORTED_FAILURE.exec(title ?? "")?.[1] ?? 0));
    }
    return known.get(page) ?? 0;
  };
}
