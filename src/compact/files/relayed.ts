import type { Action, Format } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { gitDiff } from "../git/diff.ts";
import { gitLog } from "../git/log.ts";
import { atEveryLine, firstOf, formatOf } from "../parts/steps.ts";
import { longListing, TOTAL } from "./long-listing.ts";
import { pathList } from "./paths.ts";
import { searchResults } from "./search.ts";

/** A linter's `path:line:` has a space and a label or a column after it, and formats of its own. */
const NUMBERED_MATCH = /^(?:[^\s:]{1,400}:\d+:(?!(?:\d+:)? \w)|grep: )/;

/**
 * History, listings and searches behind `| head`. They are known by how the stream starts, not by a signature, because
 * the same lines in the middle of a test's output are that test's evidence.
 */
export const relayed: Format = formatOf("files.relayed", [], () => {
  let read: Action | undefined;
  return [
    atEveryLine((page) => {
      read ??= firstOf(...formatsFor(page).flatMap((format) => format.start().steps));
      read(page);
    }),
  ];
});

function formatsFor(page: Page): Format[] {
  const allMatch = (pattern: RegExp): boolean => page.remaining > 1 && page.count(pattern) === page.remaining;
  if (/^(?:diff --git |commit [\da-f]{40})/.test(page.line)) return [gitDiff, gitLog];
  if (TOTAL.test(page.line)) return [longListing];
  if (allMatch(NUMBERED_MATCH)) return [searchResults];
  return allMatch(/^[\w.@/][^\s:]*$/) ? [pathList] : [];
}
