import type { Page } from "../core/page.ts";
import { trimmingBareExcerpt } from "../parts/excerpts.ts";
import { anyOf, formatOf, omitting } from "../parts/steps.ts";

const DOWNLOAD = /^go: downloading \S+ v\d\S*$/;
const FINDING = /^[^\s:]{1,400}\.go:\d+:\d+: /;

/** The go command and golangci-lint. Messages of the compiler and of vet are one line each, and stay. */
export const go = formatOf("go", anyOf(DOWNLOAD, FINDING), () => [omitting(DOWNLOAD), readFinding]);

function readFinding(page: Page): void {
  if (!FINDING.test(page.line)) return;
  page.keep();
  if (!FINDING.test(page.line)) trimmingBareExcerpt(page);
}
