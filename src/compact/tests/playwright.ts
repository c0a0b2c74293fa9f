import { trimmingExcerpt } from "../parts/excerpts.ts";
import { dropping, formatOf, omitting, omittingBefore, restating } from "../parts/steps.ts";

const PASS = /^ {2}✓ {1,8}\d+ .{1,500}:\d+:\d+ › /;
const STARTED = /^\[\d+\/\d+\] .{1,500}:\d+:\d+ › /;
const SIGNATURE =
  /^(?:Running \d+ tests? using \d+ worker|(?: {2}✓ {1,8}\d+|\[\d+\/\d+\]| {2}\d+\)) .{1,500}:\d+:\d+ › )/;

/** Playwright's list and line reports. */
export const playwright = formatOf("playwright", [SIGNATURE], () => [
  omitting(PASS),
  // The last test to start stays: it may be the one that hangs.
  omittingBefore(STARTED, STARTED),
  restating(/^( {2}.{1,300}:\d+:\d+ › [^─]{1,300}) ─+$/, "$1"),
  restating(/^( {4}(?:attachment #\d+: [^─]{1,200}|Retry #\d+)) ─+$/, "$1"),
  dropping(/^ {4}─{90,100}$/),
  trimmingExcerpt,
]);
