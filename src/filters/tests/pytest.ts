import type { Call } from "../../shell/wrappers.ts";
import type { Format, Reader } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { groupingByPath } from "../parts/by-path.ts";
import { SeenBlocks } from "../parts/repeated-blocks.ts";
import { dropping, firstOf, omitting, restating, type Step } from "../parts/steps.ts";
import { ENTRY_RULER, failureEntries, WORKER } from "./pytest-failure.ts";
import { warningsSummary } from "./python-warnings.ts";

type Part = "run" | "failure" | "captured" | "warnings" | "summary" | "other";

const SECTION = /^=+ (\S.{0,300}) =+$/;
const TEST_HEADING = /^_+ ([^\s_].{0,1000}|_\S.{0,1000}) _+$/;
const CAPTURED = /^-+ (Captured \w+(?: \w+)?) -+$/;
const TOTALS = /^(?:\d+ [a-z]+|no tests ran)\b.* in [\d.]+(?:s| seconds)/;
const PARTS = new Map<string, Part>([
  ["test session starts", "run"],
  ["FAILURES", "failure"],
  ["ERRORS", "failure"],
  ["warnings summary", "warnings"],
  ["warnings summary (final)", "warnings"],
  ["short test summary info", "summary"],
]);

const SET_UP =
  /^(?:platform \w+ -- Python |(?:rootdir|cachedir|configfile|plugins|testpaths): |(?:collecting \.\.\. )?collected [1-9]\d* items?(?: \/ \d+ (?:de)?selected){0,2} *$|created: \d+\/\d+ workers?$|\d+ workers? \[\d+ items?\]$|scheduling tests via \w+$|bringing up nodes\.\.\.$|hypothesis profile '|benchmark: \d\S* \(defaults: |asyncio: mode=)/;
const NO_FAILURE_YET = /^(?:\S{1,300}\.\w{1,4} )?[.sx]{1,500} +\[ *\d+%\]$/;
const PASSED = /^(?:[^\s:]{1,300}::.{1,500} PASSED(?: +\[ *\d+%\])?|\[gw\d+\] \[ *\d+%\] PASSED .*)$/;
const PADDED_PROGRESS = /^(\S.{0,600}?\S|\S) {1,200}\[ *\d+%\]$/;
const WANTS_WHOLE_TRACEBACK = /(?:^| )(?:--tb[= ]long|--full-?trace)(?: |$)/;

export const pytest: Format = {
  id: "pytest",
  signature:
    /^(?:=+ (?:test session starts|FAILURES|ERRORS|warnings summary|short test summary info) =|(?:_ ){10}|E {3}|(?:\S{1,300}\.py )?[.sxXFE]{1,500} +\[ *\d+%\]$|[^\s:]{1,300}\.py::.{1,500} (?:PASSED|FAILED))/,
  start: (call) => new PytestReader(call),
};

class PytestReader implements Reader {
  private part: Part = "run";
  /** A test's captured output holds a pytest run of its own, which is that test's evidence. */
  private nested = false;
  /** The tests whose failure was shown in full. */
  private readonly explained = new Set<string>();
  private readonly bodies = new SeenBlocks();
  private readonly steps: Partial<Record<Part, Step>>;

  constructor(call: Call | undefined) {
    this.steps = {
      run: firstOf(
        omitting(SET_UP),
        omitting(NO_FAILURE_YET),
        omitting(PASSED),
        startedOnWorker,
        spacer,
        restating(PADDED_PROGRESS, "$1"),
      ),
      failure: WANTS_WHOLE_TRACEBACK.test(call?.args.join(" ") ?? "") ? dropping(ENTRY_RULER) : failureEntries(),
      warnings: warningsSummary(),
      summary: firstOf((page) => this.readFailedTest(page), passedByFile),
    };
  }

  read(page: Page): void {
    const before = page.position;
    this.readHeading(page);
    if (page.position === before) this.steps[this.part]?.(page);
  }

  private readHeading(page: Page): void {
    const line = page.line;
    const title = SECTION.exec(line)?.[1];
    if (title !== undefined && line.length >= 40) this.readSection(page, title);
    else if (this.nested) return;
    else if (TOTALS.test(line) && this.part !== "captured") this.part = "run";
    else if (ENTRY_RULER.test(line) && this.part === "run") this.part = "failure";
    else if (CAPTURED.test(line)) {
      if (this.part !== "other") this.part = "captured";
      page.restate(1, line.replace(CAPTURED, "-- $1"));
    } else if (line.length >= 40 && TEST_HEADING.test(line))
      this.readTestHeading(page, line.replace(TEST_HEADING, "$1"));
  }

  private readSection(page: Page, title: string): void {
    const [part, totals] = [PARTS.get(title), TOTALS.test(title)];
    if (this.nested || (part === "run" && this.part === "captured")) {
      this.nested = !totals;
      page.restate(1, `== ${title}`);
    } else if (part || totals) {
      this.part = part ?? "run";
      if (part === "run") this.explained.clear();
      if (part === "run") page.drop();
      else page.restate(1, totals ? title : `== ${title}`);
    } else if (this.part !== "run" || title === "PASSES") {
      // A test may print a banner of its own.
      if (this.part !== "captured" || title === "PASSES") this.part = "other";
      page.keep();
    }
  }

  private readTestHeading(page: Page, name: string): void {
    page.restate(1, `__ ${name}`);
    if (this.part === "other") return;
    this.part = "failure";
    this.explained.add(name.replace(/^ERROR at \w+ of /, ""));
    if (WORKER.test(page.line)) page.omit();
    const size = page.count((line) => !(SECTION.test(line) || CAPTURED.test(line) || isTestHeading(line)));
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
    if (test && this.explained.has(name.replaceAll("::", "."))) page.restate(1, test);
  }
}

const isTestHeading = (line: string): boolean => TEST_HEADING.test(line) && !ENTRY_RULER.test(line);
const withoutAddresses = (text: string): string => text.replace(/ at 0x[\da-f]+>/g, ">");

/** With `-v`, xdist names each test when it starts, and again with its result. */
const startedOnWorker: Step = (page) => {
  if (/^[^\s:]+\.py::\S+ $/.test(page.line) && /^(?:\[gw\d+\] |[^\s:]+\.py::\S+ $)/.test(page.peek(1) ?? ""))
    page.omit();
};

/** Only the blank lines that pytest itself puts around its progress. */
const spacer: Step = (page) => {
  if (page.line === "" && /^=+ \S|%\]$|^\S+::\S+ $|^\S+\.py [.sxXFE]/.test(page.peek(1) ?? "")) page.drop();
};

const passedByFile = groupingByPath((line) => {
  const [, heading, rest] = /^(PASSED [^\s:]+::)(.+)$/.exec(line) ?? [];
  return heading && rest ? { heading, rest: `  ${rest}` } : undefined;
});
