import type { Call } from "../../command/call.ts";
import type { Action, Format, FormatStep, Reader } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { groupingByPath } from "../parts/by-path.ts";
import { SeenBlocks } from "../parts/repeated-blocks.ts";
import { Causes } from "../parts/same-cause.ts";
import { shortRun } from "../parts/short-run.ts";
import { at, atEveryLine, dropping, firstOf, omitting, omittingBefore, restating } from "../parts/steps.ts";
import { ENTRY_RULER, failureEntries, WORKER, withoutAddresses } from "./pytest-failure.ts";
import { warningsSummary } from "./python-warnings.ts";

type Part = "header" | "run" | "failure" | "captured" | "warnings" | "summary" | "other";

const SECTION = /^=+ (\S.{0,300}) =+$/;
const TEST_HEADING = /^_+ ([^\s_].{0,1000}|_\S.{0,1000}) _+$/;
const CAPTURED = /^-+ (Captured \w+(?: \w+)?) -+$/;
const TOTALS = /^(?:\d+ [a-z]+|no tests ran)\b.* in [\d.]+(?:s| seconds)/;
const PARTS = new Map<string, Part>([
  ["test session starts", "header"],
  ["FAILURES", "failure"],
  ["ERRORS", "failure"],
  ["warnings summary", "warnings"],
  ["warnings summary (final)", "warnings"],
  ["short test summary info", "summary"],
]);

const SET_UP =
  /^(?:platform \w+ -- Python |(?:rootdir|cachedir|configfile|plugins|testpaths): |(?:collecting \.\.\. )?collected [1-9]\d* items?(?: \/ \d+ (?:de)?selected){0,2} *$|created: \d+\/\d+ workers?$|\d+ workers? \[\d+ items?\]$|scheduling tests via \w+$|bringing up nodes\.\.\.$|hypothesis profile '|benchmark: \d\S* \(defaults: |asyncio: mode=)/;
const NO_FAILURE_YET = /^(?:\S{1,300}\.\w{1,4} )?[.sx]{1,500} +\[ *\d+%\]$/;
const PASSED = /^(?:[^\s:]{1,300}::.{1,500}? PASSED(?: +\[ *\d+%\])?|\[gw\d+\] \[ *\d+%\] PASSED .*)$/;
const PASSED_IN_ALL = /\b(\d+) passed\b.{0,200} in [\d.]+ ?s/;
const PADDED_PROGRESS = /^(\S.{0,600}?\S|\S) {1,200}\[ *\d+%\]$/;
const SUMMARISED_WARNING = /^ {2}[^\s:]{1,500}\.py:\d+: \w{0,60}Warning: /;
const MAX_REMEMBERED_TESTS = 10_000;
const WANTS_WHOLE_TRACEBACK = /(?:^| )(?:--tb[= ]long|--full-?trace)(?: |$)/;

export const pytest: Format = {
  id: "pytest",
  signatures: [
    /^(?:=+ (?:test session starts|FAILURES|ERRORS|warnings summary|short test summary info) =|(?:_ ){10}|E {3}| {2}[^\s:]{1,500}\.py:\d+: \w{0,60}Warning: |(?:\S{1,300}\.py )?[.sxXFE]{1,500} +\[ *\d+%\]$|[^\s:]{1,300}\.py::.{1,500} (?:PASSED|FAILED))/,
  ],
  start: (call) => new PytestReader(call),
};

class PytestReader implements Reader {
  private part: Part = "run";
  /** A test's captured output holds a pytest run of its own, which is that test's evidence. */
  private nested = false;
  /** The tests whose failure was shown in full. */
  private readonly explained = new Set<string>();
  /** Lines of progress that were left out and that no totals have summed up yet. */
  private progress = 0;
  /** The test whose failure is being read; empty if its heading was cut off. */
  private test = "";
  private readonly causes = new Causes();
  private readonly bodies = new SeenBlocks();
  readonly steps: FormatStep[];

  constructor(call: Call | undefined) {
    const isShort = shortRun(PASSED, PASSED_IN_ALL);
    const run = [
      at(PASSED, (page) => {
        if (isShort(page)) page.restate(1, page.line.replace(PADDED_PROGRESS, "$1"));
      }),
      ...[PASSED, NO_FAILURE_YET].map((pattern) => at(pattern, (page) => this.readProgress(page))),
      startedOnWorker,
      spacer,
      restating(PADDED_PROGRESS, "$1"),
    ];
    const wholeTraceback = WANTS_WHOLE_TRACEBACK.test(call?.args.join(" ") ?? "");
    const byPart = new Map<Part, Action>([
      ["header", firstOf(omitting(SET_UP), run)],
      ["run", firstOf(run)],
      ["failure", firstOf(wholeTraceback ? dropping(ENTRY_RULER) : failureEntries(() => this.test, this.causes))],
      ["warnings", firstOf(warningsSummary())],
      [
        "summary",
        firstOf(
          at(/^(?:FAILED|ERROR) /, (page) => this.readFailedTest(page)),
          passedByFile,
        ),
      ],
    ]);
    this.steps = [atEveryLine((page) => this.readHeading(page)), atEveryLine((page) => byPart.get(this.part)?.(page))];
  }

  /** Behind `| head`, or after a crash, nothing else says what became of those tests. */
  summary(): string[] {
    return this.progress > 0 ? [`[${this.progress} lines of passed, skipped or xfailed tests]`] : [];
  }

  private readProgress(page: Page): void {
    const count = 1 + page.count((line) => PASSED.test(line) || NO_FAILURE_YET.test(line), 1);
    this.progress += count;
    page.omit(count);
  }

  private get running(): boolean {
    return this.part === "header" || this.part === "run";
  }

  private readHeading(page: Page): void {
    const line = page.line;
    const title = SECTION.exec(line)?.[1];
    if (title !== undefined && line.length >= 40) this.readSection(page, title);
    else if (this.nested) return;
    else if (TOTALS.test(line) && this.part !== "captured") [this.part, this.progress] = ["run", 0];
    // Behind `| tail`, the section's heading is cut off.
    else if (this.part === "run" && ENTRY_RULER.test(line)) this.part = "failure";
    else if (this.part === "run" && SUMMARISED_WARNING.test(line)) this.part = "warnings";
    else if (CAPTURED.test(line)) {
      if (this.part !== "other") this.part = "captured";
      page.restate(1, line.replace(CAPTURED, "-- $1"));
    } else if (line.length >= 40 && TEST_HEADING.test(line))
      this.readTestHeading(page, line.replace(TEST_HEADING, "$1"));
  }

  private readSection(page: Page, title: string): void {
    const [part, totals] = [PARTS.get(title), TOTALS.test(title)];
    if (this.nested || (part === "header" && this.part === "captured")) {
      this.nested = !totals;
      page.restate(1, `== ${title}`);
    } else if (part || totals) {
      this.part = part ?? "run";
      if (totals) this.progress = 0;
      if (totals) this.explained.clear();
      if (part === "header") page.drop();
      else page.restate(1, totals ? title : `== ${title}`);
    } else if (!this.running || title === "PASSES") {
      // A test may print a banner of its own.
      if (this.part !== "captured" || title === "PASSES") this.part = "other";
      page.keep();
    }
  }

  private readTestHeading(page: Page, name: string): void {
    page.restate(1, `__ ${name}`);
    if (this.part === "other") return;
    this.part = "failure";
    this.test = name;
    // A failure may show no message, so every reference names its test.
    this.causes.interrupt();
    if (this.explained.size < MAX_REMEMBERED_TESTS) this.explained.add(name.replace(/^ERROR at \w+ of /, ""));
    if (WORKER.test(page.line)) page.omit();
    const size = page.count((line) => !endsFailure(line));
    if (size < 6 || size === page.remaining || !this.bodies.repeats(page, size, withoutAddresses)) return;
    page.note("[same traceback as an earlier failure]");
    for (let line = 0; line < size; line++) {
      if (/^E +\S/.test(page.line) && !page.peek(-1)?.startsWith("E")) page.keep();
      else page.omit();
    }
  }

  /** The summary repeats the start of each message, cut to the terminal's width. */
  private readFailedTest(page: Page): void {
    const [, test, name = ""] = /^((?:FAILED|ERROR) [^\s:]+::([\w:]+(?:\[[^\]]*\])?)) - /.exec(page.line) ?? [];
    if (test && this.explained.has(name.replaceAll("::", "."))) page.shorten(1, test);
  }
}

const endsFailure = (line: string): boolean =>
  SECTION.test(line) || CAPTURED.test(line) || (TEST_HEADING.test(line) && !ENTRY_RULER.test(line));

/** With `-v`, xdist names each test when it starts, and again with its result. */
const startedOnWorker = omittingBefore(/^[^\s:]+\.py::\S+ $/, /^(?:\[gw\d+\] |[^\s:]+\.py::\S+ $)/);

/** Only the blank lines that pytest itself puts around its progress. */
const spacer = at(/^$/, (page) => {
  if (/^=+ \S|%\]$|^[^\s:]+::\S+ $|^\S+\.py [.sxXFE]/.test(page.peek(1) ?? "")) page.drop();
});

const passedByFile = atEveryLine(
  groupingByPath((line) => {
    const found = /^(PASSED [^\s:]+::)(.+)$/.exec(line);
    return found ? { heading: found[1] ?? "", rest: `  ${found[2]}` } : undefined;
  }),
);
