import type { Page } from "../core/page.ts";

/** Tells whether a line further down the page matches. Each page is searched once, so time stays linear. */
export function comingLater(pattern: RegExp): (page: Page) => boolean {
  const lastMatch = new WeakMap<Page, number>();
  return (page) => {
    if (!lastMatch.has(page)) {
      let offset = page.remaining - 1;
      while (offset > 0 && !pattern.test(page.peek(offset) ?? "")) offset--;
      lastMatch.set(page, page.position + offset);
    }
    return page.position < (lastMatch.get(page) ?? 0);
  };
}

/** Tells whether a line further down the page reports the end of the work with this name, which `end` captures. */
export function endingLater(end: RegExp): (page: Page, name: string) => boolean {
  const ends = new WeakMap<Page, Map<string | undefined, number>>();
  return (page, name) => {
    if (!ends.has(page))
      ends.set(
        page,
        new Map(page.slice(0, page.remaining).map((line, offset) => [end.exec(line)?.[1], page.position + offset])),
      );
    return page.position < (ends.get(page)?.get(name) ?? 0);
  };
}
