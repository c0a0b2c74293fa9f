import type { Page } from "../core/page.ts";
import { excerptSize, trimBareExcerpt, trimmingExcerpt } from "../parts/excerpts.ts";
import { SeenBlocks } from "../parts/repeated-blocks.ts";
import { at, atEveryLine, firstOf, formatOf, omitting } from "../parts/steps.ts";

const DIAGNOSTIC = /^[^\s:]{1,400}:\d+:\d+: (warning|error|fatal error|note): /;
const SYSTEM_HEADER = /^\/(?:usr\/(?:include|lib)|Library\/Developer|Applications\/Xcode[^/]*)\//;
/** A step inside the standard library, between the project's call and the template that failed. */
const LIBRARY_INSTANTIATION = /^\/usr\/(?:include|lib)\/[^\s:]+:\d+:\d+: {3}required from [‘']/;

const trimAnyExcerpt = firstOf(trimmingExcerpt, atEveryLine(trimBareExcerpt));

/** Diagnostics of GCC and Clang. */
export const cc = formatOf(
  "cc",
  [
    /^[^\s:]{1,400}\.(?:[chm]|cc|[ch]pp|[ch]xx|hh|mm|tcc|cu):\d+:\d+: (?:warning: |error: |fatal error: |note: | {2}required from )/,
  ],
  () => {
    const seen = new SeenBlocks();
    return [at(DIAGNOSTIC, (page) => readDiagnostic(page, seen)), omitting(LIBRARY_INSTANTIATION)];
  },
);

function readDiagnostic(page: Page, seen: SeenBlocks): void {
  const kind = DIAGNOSTIC.exec(page.line)?.[1];
  const excerpt = DIAGNOSTIC.test(page.peek(1) ?? "") ? 0 : excerptSize(page, 1);
  const isLibraryNote = kind === "note" && SYSTEM_HEADER.test(page.line);
  if (isLibraryNote && seen.repeats(page, 1)) {
    page.omit(1 + excerpt);
    return;
  }
  // A header's warning comes again for every file that includes it. Its first line stays, as notes may follow.
  const repeated = kind === "warning" && seen.repeats(page, 1 + excerpt);
  page.keep();
  if (isLibraryNote || repeated) page.omit(excerpt);
  else if (excerpt > 0) trimAnyExcerpt(page);
}
