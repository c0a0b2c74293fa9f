import type { Action } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { at, atEveryLine, dropping, formatOf } from "../parts/steps.ts";
import { foldingNodeFrames } from "./node-stack.ts";

const SUBTEST = /^ *# Subtest: /;
const RESULT = /^ *(?:not )?ok \d+ - /;
const DIRECTIVE = / # (?:SKIP|TODO)/;
const BOOKKEEPING = /^ +(?:duration_ms: [\d.]+|type: '(?:test|suite)')$/;
/** What every ordinary failure says, and its message says better. */
const COMMONPLACE =
  /^ +(?:failureType: '(?:testCodeFailure|subtestsFailed)'|code: 'ERR_(?:TEST_FAILURE|ASSERTION)'|signal: ~)$/;
const FRAME = /^ {4,80}\S.{0,1000}(?::\d+:\d+\)?|\((?:<anonymous>|index \d+)\))$/;

/** node:test's TAP report, its default without a terminal in Node 20. */
export const nodeTap = formatOf("node.tap", [/^(?: {0,80}# Subtest: | {2,80}duration_ms: \d)/], () => [
  atEveryLine(readingDetails()),
  at(/^ *ok \d+ - /, omitPass),
  at(SUBTEST, dropAnnouncement),
  dropping(/^(?:TAP version 13| +1\.\.\d+)$/),
]);

function omitPass(page: Page): void {
  if (page.peek(1)?.trim() !== "---") return;
  const fields = page.count(BOOKKEEPING, 2);
  if (fields === 0 || page.peek(2 + fields)?.trim() !== "...") return;
  if (DIRECTIVE.test(page.line)) page.keep();
  else page.omit();
  page.omit(fields + 2);
}

/** The result names the test again. An announcement that nothing follows stays: that test may be hanging. */
function dropAnnouncement(page: Page): void {
  const next = page.peek(1) ?? "";
  if (RESULT.test(next) || SUBTEST.test(next)) page.drop();
}

/** The YAML under a result. Only its top-level keys are looked at, since anything deeper is the test's own value. */
function readingDetails(): Action {
  const foldStack = foldingNodeFrames(FRAME).act;
  let margin: string | undefined;
  let inStack = false;
  return (page) => {
    const { line } = page;
    if (margin === undefined || !line.startsWith(margin)) {
      margin = /^ +---$/.test(line) && BOOKKEEPING.test(page.peek(1) ?? "") ? line.slice(0, -3) : undefined;
      inStack = false;
      if (margin !== undefined) page.drop();
    } else if (line.startsWith(" ", margin.length)) {
      if (inStack && FRAME.test(line)) foldStack(page);
      else page.keep();
    } else if (line === `${margin}...`) {
      margin = undefined;
      page.drop();
    } else {
      inStack = line === `${margin}stack: |-`;
      if (BOOKKEEPING.test(line) || COMMONPLACE.test(line)) page.omit();
      else page.keep();
    }
  };
}
