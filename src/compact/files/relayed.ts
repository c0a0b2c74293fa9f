import type { Action, Format } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { BLAMED, gitBlame } from "../git/blame.ts";
import { gitDiff } from "../git/diff.ts";
import { gitLog } from "../git/log.ts";
import { actionsLog, LOG_PREFIX } from "../github/actions-log.ts";
import { atEveryLine, firstOf, formatOf } from "../parts/steps.ts";
import { longListing, TOTAL } from "./long-listing.ts";
import { pathList } from "./paths.ts";
import { searchResults } from "./search.ts";

/** A linter's `path:line:` has a space and a label or a column after it, and formats of its own. */
const NUMBERED_MATCH = /^(?:[^\s:]{1,400}:\d+:(?!(?:\d+:)? \w)|grep: )/;

/**
 * Behind a pipe these formats are known by how the stream starts, not by a signature, because the same lines in the
 * middle of a test's output are that test's evidence.
 */
const knownByItsStart = (id: string, formatsFor: (page: Page) => Format[]): Format =>
  formatOf(id, [], () => {
    let read: Action | undefined;
    return [
      atEveryLine((page) => {
        read ??= firstOf(...formatsFor(page).flatMap((format) => format.start().steps));
        read(page);
      }),
    ];
  });

/** History, listings and searches behind `| head`. */
export const relayed = knownByItsStart("files.relayed", (page) => {
  if (/^(?:diff --git |commit [\da-f]{40})/.test(page.line)) return [gitDiff, gitLog];
  if (BLAMED.test(page.line)) return [gitBlame];
  return TOTAL.test(page.line) ? [longListing] : listFormats(page);
});

/** Paths, matches and a CI log's lines behind `| sort` or `| grep`. */
export const rearranged = knownByItsStart("files.rearranged", (page) =>
  LOG_PREFIX.test(page.line) ? [actionsLog] : listFormats(page),
);

function listFormats(page: Page): Format[] {
  const allMatch = (pattern: RegExp): boolean => page.remaining > 1 && page.count(pattern) === page.remaining;
  if (allMatch(NUMBERED_MATCH)) return [searchResults];
  return allMatch(/^[\w.@/][^:\t]*\/[^:\t]*$|^[\w.@/][^\s:]*$/) && /^\S+$/.test(page.line) ? [pathList] : [];
}
