import type { Page } from "../core/page.ts";
import { at, formatOf, keeping, omittingBefore } from "../parts/steps.ts";

const TASK = /^> Task :\S+(?: [A-Z-]+)?$/;
/** That tests were not run again is news. */
const TEST_TASK = /^> Task (?::\S+)?:(?:test|\w+Test|test\w+UnitTest)(?: [A-Z-]+)?$/;
const IDLE_TASK = /^> Task :\S+ (?:UP-TO-DATE|NO-SOURCE|FROM-CACHE)$/;
const PASSED = /^\S.{0,200} > .{1,400} PASSED$/;
const HINT =
  /^(?:> Run with --(?:stacktrace|info|scan) |> Get more help at https:\/\/help\.gradle\.org|You can use '--warning-mode all' |For more on this, please refer to https:\/\/docs\.gradle\.org\/|Consider enabling configuration cache |To honour the JVM settings for this build |Daemon will be stopped at the end of the build)/;

/** Gradle's plain console. A task that printed something, or failed, keeps its heading. */
export const gradle = formatOf("gradle", [TASK], () => [
  keeping(TEST_TASK),
  at(IDLE_TASK, (page) => page.omit()),
  omittingBefore(/^> Task :\S+$/, TASK),
  at(PASSED, omitPassed),
  at(/^\* Try:$/, (page) => dropHints(page, 1)),
  at(HINT, (page) => dropHints(page, 0)),
]);

function omitPassed(page: Page): void {
  page.omit();
  if (page.peek(0) === "") page.drop();
}

/** `* Try:` goes only if none of its advice is particular to this failure. */
function dropHints(page: Page, heading: number): void {
  const end = heading + page.count(HINT, heading);
  if (end === heading) return;
  if (page.peek(end) === "") page.drop(end + 1);
  else if (heading === 0) page.drop(end);
}
