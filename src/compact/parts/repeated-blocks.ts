import type { FormatStep } from "../core/format.ts";
import { detached } from "../core/lines.ts";
import type { Page } from "../core/page.ts";
import { at } from "./steps.ts";

/** Bounds the memory that one stream can tie up. */
const MAX_REMEMBERED_CHARACTERS = 4 << 20;
const COST_OF_A_KEY = 50;

/** Remembers blocks of lines, such as tracebacks or warnings, so that only the first of a kind need be shown. */
export class SeenBlocks {
  private readonly seen = new Set<string>();
  private characters = 0;

  /** Whether the `count` lines at the cursor came before. `normalise` masks what may differ, such as an address. */
  repeats(page: Page, count: number, normalise: (text: string) => string = (text) => text): boolean {
    const key = normalise(page.text(count));
    if (this.seen.has(key)) return true;
    this.characters += key.length + COST_OF_A_KEY;
    if (this.characters <= MAX_REMEMBERED_CHARACTERS) this.seen.add(detached(key));
    return false;
  }
}

/** Shows each matching line the first time that it comes, however far apart its repeats are. */
export function omittingRepeatsOf(pattern: RegExp, normalise?: (line: string) => string): FormatStep {
  const seen = new SeenBlocks();
  return at(pattern, (page) => {
    if (seen.repeats(page, 1, normalise)) page.omit();
    else page.keep();
  });
}

/** For runners that print a failure in full twice, in its place and at the end: the second keeps only its title. */
export function foldingRepeatedFailures(title: RegExp, isBody: (line: string) => boolean): FormatStep {
  const seen = new SeenBlocks();
  return at(title, (page) => {
    let size = 1 + page.count((line) => line === "" || isBody(line), 1);
    while (page.peek(size - 1) === "") size--;
    const repeated = seen.repeats(page, size, withoutIndents);
    page.keep();
    if (repeated && size > 2) page.shorten(size - 1, "  [as above]");
  });
}

const withoutIndents = (text: string): string => text.trimStart().replace(/\n +/g, "\n");
