import type { Format } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { atEveryLine, formatOf } from "../parts/steps.ts";

const HUNK_HEADER = /^@@(?: -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@|@+ -\d)/;
const LEADING_COLOURS = /^(?:\x1b\[[\d;]{0,20}m){1,4}/;

/** Keeps a diff in the output of a script or a test away from every other filter. */
export const exactHunks: Format = formatOf("git.hunks", [HUNK_HEADER], () => {
  const hunks = new Hunks();
  return [atEveryLine((page) => page.verbatim(hunks.measure(page).lines))];
});

interface Extent {
  lines: number;
  added: number;
  removed: number;
}

/** Finds where hunks end from the counts in their headers, since their lines can look like anything. */
export class Hunks {
  private oldLeft = 0;
  private newLeft = 0;

  /** The hunk lines in a row at the cursor, which the caller must consume. A hunk may go on from the page before. */
  measure(page: Page): Extent {
    const extent = { lines: 0, added: 0, removed: 0 };
    for (; extent.lines < page.remaining; extent.lines++) {
      const line = (page.peekRaw(extent.lines) ?? "").replace(LEADING_COLOURS, "");
      if (this.opens(line) || (extent.lines > 0 && line.startsWith("\\ "))) continue;
      // Terminals and `diff.suppressBlankEmpty` trim an empty context line.
      const isContext = line.startsWith(" ") || /^\r?$/.test(line);
      const [isAdded, isRemoved] = [line.startsWith("+"), line.startsWith("-")];
      if (isContext || isRemoved) this.oldLeft--;
      if (isContext || isAdded) this.newLeft--;
      if (this.oldLeft < 0 || this.newLeft < 0 || !(isContext || isAdded || isRemoved)) {
        this.oldLeft = this.newLeft = 0;
        break;
      }
      if (isAdded) extent.added++;
      if (isRemoved) extent.removed++;
    }
    return extent;
  }

  private opens(line: string): boolean {
    const header = HUNK_HEADER.exec(line);
    if (!header) return false;
    // A merge's hunk has a column for each parent. It is taken to go on for as long as its lines have signs.
    const fallback = line.startsWith("@@@") ? Infinity : 1;
    this.oldLeft = Number(header[1] ?? fallback);
    this.newLeft = Number(header[2] ?? fallback);
    return true;
  }
}
