import { anyOf, formatOf, omitting, type Step } from "../parts/steps.ts";

const ANNOUNCED = /^=== (?:RUN {3}|PAUSE |CONT {2}|NAME {2})(\S*)$/;
const RESULT = /^ {0,40}--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/;
const NO_TESTS = /^\? {3}\t\S+\t\[no test files\]$/;

/** `go test`. Each package's own line is its total, and stays. */
export const goTest = formatOf("go-test", anyOf(ANNOUNCED, RESULT, NO_TESTS), () => [
  omittingSilentPasses(),
  omitting(NO_TESTS),
]);

/** A test that printed something keeps the line that names it, and its result. */
function omittingSilentPasses(): Step {
  const printed = new Set<string>();
  return (page) => {
    const announced = ANNOUNCED.exec(page.line)?.[1];
    if (announced === undefined) {
      const [, result, name = ""] = RESULT.exec(page.line) ?? [];
      if (result && !printed.delete(name) && result === "PASS") page.omit();
      return;
    }
    const next = page.peek(1) ?? "";
    if (ANNOUNCED.test(next) || RESULT.test(next)) page.omit();
    else {
      printed.add(announced);
      page.keep();
    }
  };
}
