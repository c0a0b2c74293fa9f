import type { Page } from "../core/page.ts";
import { at, formatOf, omitting } from "../parts/steps.ts";

const PROBE = /^-- (?:Detecting|Check for working|Check size of|Looking for|Performing Test) /;
const SUCCEEDED = / - (?:done|skipped|works|found|Success)$/;
const BUILD_STEP =
  /^\[(?:[ \d]{3}%|\d+\/\d+)\] (?:Building \w+ object|Linking \w+ (?:executable|\w+ library|shared module)) \S+$/;

/** CMake's probes, and the progress of the builds that it generates. A probe that found nothing stays. */
export const cmake = formatOf("cmake", [PROBE, BUILD_STEP], () => [at(PROBE, readProbe), omitting(BUILD_STEP)]);

function readProbe(page: Page): void {
  const next = page.peek(1) ?? "";
  if (next.startsWith(" - ", page.line.length) && next.startsWith(page.line)) page.drop();
  else if (SUCCEEDED.test(page.line)) page.omit();
}
