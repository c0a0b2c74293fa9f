import type { Action, FormatStep } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { foldingSameCause } from "../parts/same-cause.ts";
import { shortRun } from "../parts/short-run.ts";
import { at, formatOf } from "../parts/steps.ts";

const ANNOUNCED = /^=== (?:RUN {3}|PAUSE |CONT {2}|NAME {2})(\S*)$/;
const RESULT = /^ {0,40}--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/;
const FAILED = /^ {0,40}--- FAIL: /;

/** The lines that `go test` prints for each test. */
export const goTest = formatOf("go-test", [ANNOUNCED, RESULT], () => [foldingFailures(), omittingSilentPasses()]);

/** A test's messages follow its result, or under `-v` its announcement. */
function foldingFailures(): FormatStep {
  const nameIn = (title: string): string => RESULT.exec(title)?.[2] ?? ANNOUNCED.exec(title)?.[1] ?? "";
  let failed: { page: Page; names: Set<string> } | undefined;
  const hasFailed = (page: Page): boolean => {
    if (failed?.page !== page) {
      const results = page.slice(0, page.remaining).filter((line) => FAILED.test(line));
      failed = { page, names: new Set(results.map(nameIn)) };
    }
    return failed.names.has(nameIn(page.line));
  };
  const isBody = (line: string): boolean => line.startsWith("    ") && !RESULT.test(line);
  /** What a test says before its subtests run, or before it prints more, is not why it failed. */
  const endsTest = (page: Page): boolean => {
    const next = page.peek(1 + page.count(isBody, 1)) ?? "";
    const mayEnd = !ANNOUNCED.test(page.line) || FAILED.test(next) || next.startsWith("=== RUN ");
    return mayEnd && !nameIn(next).startsWith(`${nameIn(page.line)}/`);
  };
  return foldingSameCause({
    title: /^(?:=== (?:RUN|CONT|NAME) | {0,40}--- FAIL: )/,
    titleSize: (page) => Number(hasFailed(page) && endsTest(page)),
    nameIn,
    isBody,
    place: /^ {4,44}(\S{1,200}\.go:\d+): /,
    // testify's report gives the place again, and the test's name.
    frame: /^ {8,48}\t(?:Error Trace:|Test: +)\t\S+$/,
    library: /\t/,
  });
}

/** A test that printed something keeps the line that names it, and its result. */
function omittingSilentPasses(): FormatStep[] {
  const isShort = shortRun(RESULT);
  const printed = new Set<string>();
  const readAnnouncement: Action = (page) => {
    const next = page.peek(1) ?? "";
    if (ANNOUNCED.test(next) || RESULT.test(next)) page.omit();
    else {
      printed.add(ANNOUNCED.exec(page.line)?.[1] ?? "");
      page.keep();
    }
  };
  const readResult: Action = (page) => {
    const found = RESULT.exec(page.line);
    const hasPrinted = printed.size > 0 && printed.delete(found?.[2] ?? "");
    if (hasPrinted || found?.[1] !== "PASS") return;
    if (isShort(page)) page.restate(1, page.line.replace(" (0.00s)", ""));
    else page.omit();
  };
  return [at(ANNOUNCED, readAnnouncement), at(RESULT, readResult)];
}
