import type { Action, Step } from "../core/format.ts";
import { shortRun } from "../parts/short-run.ts";
import { at, formatOf } from "../parts/steps.ts";

const ANNOUNCED = /^=== (?:RUN {3}|PAUSE |CONT {2}|NAME {2})(\S*)$/;
const RESULT = /^ {0,40}--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/;

/** The lines that `go test` prints for each test. */
export const goTest = formatOf("go-test", [ANNOUNCED, RESULT], omittingSilentPasses);

/** A test that printed something keeps the line that names it, and its result. */
function omittingSilentPasses(): Step[] {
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
