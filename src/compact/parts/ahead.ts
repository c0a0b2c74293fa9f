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
