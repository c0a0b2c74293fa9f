import type { Page } from "../core/page.ts";
import { at, formatOf, keeping } from "../parts/steps.ts";

const PASS = /^ {1,40}[✓✔] /;
const INDENT = 2;
/** A label such as `Warning: ` is likelier to start what a test printed than a heading. */
const MESSAGE = /^\s*\w+: /;

const indentOf = (line: string | undefined): number => line?.search(/\S/) ?? -1;

/**
 * How many lines the suite at the cursor takes, in a report that nests by indentation, if it holds nothing but
 * suites and lines that pass `isPlain`. Otherwise 0.
 */
export function plainSuiteSize(page: Page, isPlain: (line: string) => boolean): number {
  const depth = indentOf(page.line);
  if (isPlain(page.line)) return 0;
  for (let size = 0; ; size++) {
    const line = page.peek(size) ?? "";
    const indent = indentOf(line);
    // What a test prints starts at the margin, and the suite goes on after it.
    if (size > 0 && indent <= depth) return indent === 0 && !/^(?:PASS|FAIL) /.test(line) ? 0 : size;
    const isHeading = indentOf(page.peek(size + 1)) === indent + INDENT && !MESSAGE.test(line);
    if (!isHeading && !isPlain(line)) return 0;
  }
}

/** Read before the runners' own formats when a flag has asked for every test's name. */
export const namedPasses = formatOf("js.named-passes", [], () => [
  keeping(PASS),
  at(/^ {2}/, (page) => page.keep(plainSuiteSize(page, (line) => PASS.test(line)))),
]);
