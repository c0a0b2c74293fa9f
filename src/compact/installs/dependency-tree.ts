import { at, formatOf } from "../parts/steps.ts";

/** Two columns a level, drawn in Unicode or in ASCII. */
const BRANCHES = /^(?:[│| ] ){0,100}(?:[├└]─[─┬]|[+`]--) (?=(?:UNMET (?:OPTIONAL )?DEPENDENCY )?\S+[@ ]\S)/;

/** `npm ls`, `pnpm list` and `pnpm why`, with indentation in place of their drawing. */
export const dependencyTree = formatOf("dependency-tree", [/^(?:[├└]─[─┬]|[+`]--) \S{1,200}@\d/], () => [
  at(BRANCHES, (page) =>
    page.restate(
      1,
      page.line.replace(BRANCHES, ({ length }) => " ".repeat(length - 2)),
    ),
  ),
]);
