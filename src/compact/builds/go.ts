import type { Page } from "../core/page.ts";
import { trimBareExcerpt } from "../parts/excerpts.ts";
import { at, formatOf, omitting } from "../parts/steps.ts";

const DOWNLOAD = /^go: downloading \S+ v\d\S*$/;
const FINDING = /^[^\s:]{1,400}\.go:\d+:\d+: /;

/** The go command and golangci-lint. Messages of the compiler and of vet are one line each, and stay. */
export const go = formatOf("go", [DOWNLOAD, FINDING], () => [omitting(DOWNLOAD), at(FINDING, readFinding)]);

function readFinding(page: Page): void {
  page.keep();
  if (!FINDING.test(page.line)) trimBareExcerpt(page);
}
