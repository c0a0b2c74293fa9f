import { comingLater } from "../parts/ahead.ts";
import { at, formatOf, Section } from "../parts/steps.ts";

const BANNER = /^[>$] .{0,200}\bmocha\b/;
const TOTALS = /^ {2}\d+ passing \(\d+\w{1,2}\)$/;
const PASS = /^(?: {2}){1,20}✔ /;

/** Many programs print ticks, so they count as passes only between a start of mocha and its totals. */
export const mocha = formatOf("mocha", [BANNER, /^ {4,40}✔ /], (call) => {
  const totalsFollow = comingLater(TOTALS);
  const run = new Section([BANNER], TOTALS, call !== undefined);
  return [
    run.steps,
    at(PASS, (page) => {
      if (run.inside || totalsFollow(page)) page.omit();
    }),
  ];
});
