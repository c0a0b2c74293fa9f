import type { Page } from "../core/page.ts";
import { anyOf, formatOf, omitting } from "../parts/steps.ts";

const PROBE = /^-- (?:Detecting|Check for working|Check size of|Looking for|Performing Test) /;
const SUCCEEDED = / - (?:done|skipped|works|found|Success)$/;
const BUILD_STEP =
  /^\[(?:[ \d]{3}%|\d+\/\d+)\] (?:Building \w+ object|Linking \w+ (?:executable|\w+ library|shared module)) \S+$/;

/** CMake's probes, and the progress of the builds that it generates. A probe that found nothing stays. */
export const cmake = formatOf("cmake", anyOf(PROBE, BUILD_STEP), () => [readProbe, omitting(BUILD_STEP)]);

function readProbe(page: Page): void {
  if (!PROBE.test(page.line)) return;
  if (page.peek(1)?.startsWith(`${page.line} - `)) page.drop();
  else if (SUCCEEDED.test(page.line)) page.omit();
}
