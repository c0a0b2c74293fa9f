import { comingLater } from "../parts/ahead.ts";
import { anyOf, formatOf } from "../parts/steps.ts";

const BANNER = /^[>$] .{0,200}\bmocha\b/;
const TOTALS = /^ {2}\d+ passing \(\d+\w{1,2}\)$/;
const PASS = /^(?: {2}){1,20}✔ /;

/** Many programs print ticks, so they count as passes only between a start of mocha and its totals. */
export const mocha = formatOf("mocha", anyOf(BANNER, /^ {4,40}✔ /), (call) => {
  const totalsFollow = comingLater(TOTALS);
  let running = call !== undefined;
  return [
    (page) => {
      running = BANNER.test(page.line) || (running && !TOTALS.test(page.line));
      if (PASS.test(page.line) && (running || totalsFollow(page))) page.omit();
    },
  ];
});
