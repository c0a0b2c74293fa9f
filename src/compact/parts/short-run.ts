import type { Page } from "../core/page.ts";

const MOST_TESTS = 30;

/**
 * For the passes that a runner names only under `-v`: tells whether they are few enough for a reader to want the names.
 * `total` captures the number of tests in a line that gives it. A slow run counts as short until it proves long.
 */
export function shortRun(pass: RegExp, total?: RegExp): (page: Page) => boolean {
  const counted = new WeakSet<Page>();
  let [passes, announced] = [0, 0];
  return (page) => {
    if (!counted.has(page) && passes <= MOST_TESTS) {
      counted.add(page);
      for (const line of page.slice(-page.position, page.position + page.remaining)) {
        if (pass.test(line)) passes++;
        else announced = Number(total?.exec(line)?.[1] ?? announced);
      }
    }
    return Math.max(passes, announced) <= MOST_TESTS;
  };
}
