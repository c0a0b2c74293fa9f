import type { Step } from "./steps.ts";

/** What could be misread between braces stays on a line of its own. */
const PLAIN_PATH = /^[^\s{},"'\\\x00-\x1f]+$/;
const MOST_IN_A_ROW = 30;

/**
 * Writes neighbouring paths of one folder as the shell would, `src/{a.ts,b.ts}`, in their order.
 * `pathStart` says where a line's path begins; undefined if it has none.
 */
export function joiningSiblings(pathStart: (line: string) => number | undefined): Step {
  const folderOf = (line: string | undefined = ""): string | undefined => {
    const start = pathStart(line);
    if (start === undefined || !PLAIN_PATH.test(line.slice(start))) return undefined;
    const end = Math.max(start, line.lastIndexOf("/") + 1);
    return end < line.length ? line.slice(0, end) : undefined;
  };
  return (page) => {
    const folder = folderOf(page.rawLine);
    // Braces cost more than `./` does.
    if (folder === undefined || folder.length < 4) return;
    const names: string[] = [];
    while (names.length < MOST_IN_A_ROW && folderOf(page.peekRaw(names.length)) === folder) {
      names.push(page.peekRaw(names.length)?.slice(folder.length) ?? "");
    }
    if (names.length > 1) page.restate(names.length, `${folder}{${names.join(",")}}`);
  };
}
