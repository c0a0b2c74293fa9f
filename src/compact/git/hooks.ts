import { comingLater, endingLater } from "../parts/ahead.ts";
import { at, formatOf, omitting, restating } from "../parts/steps.ts";

const OWN_STEP =
  /^\[(?:STARTED|COMPLETED)\] (?:Backing up original state|Preparing lint-staged|Running tasks for staged files|Applying modifications from tasks|Updating Git index again|Cleaning up temporary files)\.\.\.$/;
const FILE_COUNT = /^\[(?:STARTED|COMPLETED|SKIPPED)\] .{1,200} — (?:\d+ files?|no files)$/;
const BACKUP = /^\[COMPLETED\] Backed up original state in git stash/;
const STARTED = "[STARTED] ";

/** lint-staged without a terminal. Each task keeps its result, or its start if it has none. */
export const lintStaged = formatOf("lint-staged", [OWN_STEP, FILE_COUNT, BACKUP], () => {
  const ends = endingLater(/^\[(?:COMPLETED|FAILED)\] (.+?)(?: \[[A-Z]+\])?$/);
  const failureFollows = comingLater(/^\[FAILED\] /);
  return [
    omitting(OWN_STEP),
    omitting(FILE_COUNT),
    at(BACKUP, (page) => {
      if (!failureFollows(page)) page.omit();
    }),
    at(/^\[STARTED\] /, (page) => {
      if (ends(page, page.line.slice(STARTED.length))) page.omit();
    }),
  ];
});

const HOOK_RESULT = /^(\S.{0,200}?)\.{4,200}(Passed|Failed|Skipped)$/;
const NO_FILES = /^\S.{0,200}\.\(no files to check\)Skipped$/;

/** The pre-commit framework. */
export const preCommit = formatOf("pre-commit", [HOOK_RESULT, NO_FILES], () => [
  omitting(NO_FILES),
  restating(HOOK_RESULT, "$1...$2"),
]);
