import type { Action } from "../core/format.ts";
import type { Page } from "../core/page.ts";

export interface Diagnostic {
  /** Absent where the tool has named the file in a heading of its own. */
  path?: string;
  /** Line and column. */
  position: string;
  message: string;
  /** How many lines it takes. */
  size: number;
}

/** Says a file once for its run of diagnostics, and each message once, after all of its positions. */
export function groupingByMessage(read: (page: Page, offset: number) => Diagnostic | undefined): Action {
  return (page) => {
    const first = read(page, 0);
    if (!first) return;
    const positions = new Map<string, string[]>();
    let size = 0;
    for (let next: Diagnostic | undefined = first; next && next.path === first.path; next = read(page, size)) {
      const known = positions.get(next.message);
      if (known) known.push(next.position);
      else positions.set(next.message, [next.position]);
      size += next.size;
    }
    const lines = [...positions].map(([message, places]) => `  ${places.join(", ")} ${message}`);
    if (first.path === undefined) page.restate(size, lines);
    else if (size === first.size) page.keep(size);
    else page.restate(size, [first.path, ...lines]);
  };
}
