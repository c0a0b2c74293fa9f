import type { Page } from "./page.ts";
import { soundsLikeTrouble } from "./trouble.ts";

const FEWEST_TO_FOLD = 20;
const LONGEST_LINE = 200;
/** `3/40` or `3 of 40`, but no part of a date, a path or an address. */
const FRACTION = /(?<![\w./-])(\d{1,15})( ?\/ ?| of | out of )(\d{1,15})(?![\w/]|\.\d)/;
const PERCENTAGE = /(?<![\w.-])(\d{1,3}(?:\.\d{1,3})?) ?%/;
/** What moves along with a count, and says nothing more: a clock and a bar. */
const CLOCK_OR_BAR = /\d\d?:\d\d:\d\d(?:[.,]\d+)?|[[|][#=>█░. -]{5,}[\]|]/g;
/** A line of a diff or of JSON, or one with no word. `-- ` opens CMake's messages. */
const MAY_BE_DATA = /^(?:\+|-(?!- )|\s*["{])|^[^A-Za-z]*$/;

interface Count {
  /** The line without its count. */
  shape: string;
  done: number;
}

/** Folds a long run of lines that only count up to a total into its first and last. Whether it took the line. */
export function foldCounting(page: Page): boolean {
  const lines = lengthOfCount(page, 0, page.remaining);
  if (lines === 0) return false;
  // The run may go on in the next page.
  if (lines === page.remaining && page.defer()) return true;
  if (lines < FEWEST_TO_FOLD) return false;
  page.keep();
  page.omit(lines - 2);
  page.note(`[${lines - 2} lines that count up]`);
  page.keep();
  return true;
}

export const beginsLongCount = (page: Page, offset: number): boolean =>
  lengthOfCount(page, offset, FEWEST_TO_FOLD) === FEWEST_TO_FOLD;

/** How many lines from `offset` on count up, to at most `limit`; 0 unless the second has got further than the first. */
function lengthOfCount(page: Page, offset: number, limit: number): number {
  const line = page.peek(offset) ?? "";
  const first = countIn(line);
  if (!first || MAY_BE_DATA.test(line) || soundsLikeTrouble(line)) return 0;
  let [{ done }, lines, stepsOfOne] = [first, 1, 0];
  for (; lines < limit; lines++) {
    const next = countIn(page.peek(offset + lines) ?? "");
    if (next?.shape !== first.shape) break;
    const step = next.done - done;
    if (step < 0 || (step === 0 && lines === 1)) break;
    // Among lines that go one by one, a number that is skipped or repeated is news.
    if (step !== 1 && stepsOfOne >= FEWEST_TO_FOLD / 2) break;
    [done, stepsOfOne] = [next.done, step === 1 ? stepsOfOne + 1 : 0];
  }
  return lines > 1 ? lines : 0;
}

function countIn(line: string): Count | undefined {
  if (line.length > LONGEST_LINE) return undefined;
  const fraction = FRACTION.exec(line);
  const percentage = PERCENTAGE.exec(line);
  if (!fraction && !percentage) return undefined;
  const [done, total] = fraction ? [Number(fraction[1]), Number(fraction[3])] : [Number(percentage?.[1]), 100];
  if (done > total) return undefined;
  // Any other percentage, such as an accuracy, is a result and stays in the shape.
  const isShare = Math.abs(Number(percentage?.[1]) - (100 * done) / total) <= 1;
  const counted = line.replace(FRACTION, "$2$3");
  const shape = (isShare ? counted.replace(PERCENTAGE, "%") : counted).replace(CLOCK_OR_BAR, "").replaceAll(" ", "");
  return { shape, done };
}
