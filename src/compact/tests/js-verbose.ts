import { at, formatOf, keeping } from "../parts/steps.ts";
import { plainSuiteSize } from "../parts/suites.ts";

const PASS = /^ {1,40}[✓✔] /;

/** Read before the runners' own formats when a flag has asked for every test's name. */
export const namedPasses = formatOf("js.named-passes", [], () => [
  keeping(PASS),
  at(/^ {2}/, (page) => page.keep(plainSuiteSize(page, (line) => PASS.test(line)))),
]);
