import type { Format } from "../core/format.ts";
import { atEveryLine, formatOf } from "../parts/steps.ts";

/** Four columns a level, drawn in Unicode or in ASCII. A name that starts with a space would seem to lie deeper. */
const BRANCHES = /^(?:[│| ][ \u00a0]{2} ){0,100}(?:[├└]──|[|`]--) (?=\S)/;

/** `tree`, with indentation in place of its drawing. */
export const tree: Format = formatOf("files.tree", [], () => [
  atEveryLine((page) => {
    const width = BRANCHES.exec(page.rawLine)?.[0].length;
    if (width) page.restate(1, " ".repeat(width / 2) + page.rawLine.slice(width));
  }),
]);
