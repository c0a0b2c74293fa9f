import type { Action } from "../core/format.ts";

interface Located {
  /** What neighbouring lines may share: a file's path, or a folder. */
  heading: string;
  /** The rest of the line, as it is to be shown under the heading. */
  rest: string;
}

/** Says a path once for a run of lines that start with it. A line that stands alone stays as it is. */
export function groupingByPath(split: (line: string) => Located | undefined): Action {
  return (page) => {
    const first = split(page.line);
    if (!first) return;
    const lines = [first.heading, first.rest];
    const count =
      1 +
      page.count((line) => {
        const located = split(line);
        return located?.heading === first.heading && lines.push(located.rest) > 0;
      }, 1);
    if (count === 1) page.keep();
    else page.restate(count, lines);
  };
}
