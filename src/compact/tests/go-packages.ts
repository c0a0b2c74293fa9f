import type { Page } from "../core/page.ts";
import { commonFolder } from "../parts/shared-start.ts";
import { at, formatOf } from "../parts/steps.ts";

const PASSED = /^ok {2}\t(\S+)\t(\(cached\)|[\d.]+s)(.*)$/;
const NO_TEST_FILES = /^\? {3}\t\S+\t\[no test files\]$/;
const NO_MATCH = "testing: warning: no tests to run";
const FEWEST_TO_JOIN = 3;

/** The line that `go test` prints for each package. Neighbours that passed are joined, as the shell would write them. */
export const goPackages = formatOf("go-packages", [PASSED, NO_TEST_FILES, new RegExp(`^${NO_MATCH}$`)], () => [
  at(/^(?:ok {2}\t|\? {3}\t|testing: warning: )/, readPackages),
]);

function readPackages(page: Page): void {
  const packages: RegExpExecArray[] = [];
  for (;;) {
    if (page.line === NO_MATCH && page.peek(1) === "PASS" && page.peek(2)?.endsWith("[no tests to run]")) page.drop(2);
    const passed = PASSED.exec(page.line);
    if (passed) {
      packages.push(passed);
      page.drop();
    } else if (NO_TEST_FILES.test(page.line)) page.omit();
    else break;
  }
  const unmatched = packages.filter(([, , , rest]) => rest === " [no tests to run]");
  const cached = packages.filter(([, , time, rest]) => time === "(cached)" && rest === "");
  const joinedElsewhere = new Set([...unmatched, ...cached]);
  const run = packages.filter((found) => !joinedElsewhere.has(found));
  if (unmatched.length >= FEWEST_TO_JOIN) page.shortened += unmatched.length;
  join(page, unmatched, () => "", " [no tests to run]");
  join(page, cached, () => "", " (cached)");
  join(page, run, ([, , time, rest = ""]) => ` ${time}${rest.replaceAll("\t", " ")}`, "");
}

function join(
  page: Page,
  packages: RegExpExecArray[],
  detail: (found: RegExpExecArray) => string,
  shared: string,
): void {
  if (packages.length < FEWEST_TO_JOIN) {
    for (const [line] of packages) page.note(line);
    return;
  }
  const folder = commonFolder(packages.map(([, name = ""]) => name));
  const names = packages.map((found) => `${found[1]?.slice(folder.length)}${detail(found)}`);
  page.note(`ok  \t${folder}{${names.join(", ")}}${shared}`);
}
