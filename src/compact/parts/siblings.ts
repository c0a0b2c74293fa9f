import type { Action } from "../core/format.ts";

/** What could be misread between braces stays on a line of its own. */
const PLAIN = /^[^\s{},"'\\\x00-\x1f]*$/;
const PLAIN_NAME = /^[^\s{},"'\\\x00-\x1f/]+$/;
const MOST_IN_A_ROW = 30;

/**
 * Writes neighbouring paths of one folder as the shell would, `src/{a.ts,b.ts}`, in their order.
 * `pathStart` says where a line's path begins; undefined if it has none.
 */
export function joiningSiblings(pathStart: (line: string) => number | undefined): Action {
  return (page) => {
    const first = page.rawLine;
    const start = pathStart(first);
    if (start === undefined) return;
    const folder = first.slice(0, Math.max(start, first.lastIndexOf("/") + 1));
    // Braces cost more than `./` does.
    if (folder.length < 4 || !PLAIN.test(folder.slice(start))) return;
    const names: string[] = [];
    while (names.length < MOST_IN_A_ROW) {
      const line = page.peekRaw(names.length);
      const name = line?.startsWith(folder) ? line.slice(folder.length) : "";
      if (!PLAIN_NAME.test(name)) break;
      names.push(name);
    }
    if (names.length > 1) page.restate(names.length, `${folder}{${names.join(",")}}`);
  };
}
