import type { Format } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { atEveryLine, formatOf } from "../parts/steps.ts";
import { readPaths } from "./paths.ts";

/** A line that ends in a colon is a folder's heading. */
const NAME = /^[^\s\x00-\x1f]*[^\s:\x00-\x1f]$/;
const MESSAGE = /^\S*ls: /;
const MOST_IN_A_ROW = 20;

/** Plain `ls`, with names side by side. One name with a space in it would make that ambiguous, so then all stay. */
export const nameList: Format = formatOf("files.names", [], () => {
  let checked: Page | undefined;
  let ambiguous = false;
  return [
    // A pattern such as `docs/*.md` lists paths.
    atEveryLine((page) => {
      if (page.position === 0 && page.count(/\/[^/:]+$/) === page.remaining) readPaths(page);
    }),
    atEveryLine((page) => {
      if (page !== checked) ambiguous ||= page.count((line) => !/\s/.test(line) || MESSAGE.test(line)) < page.remaining;
      checked = page;
      const names: string[] = [];
      while (!ambiguous && names.length < MOST_IN_A_ROW) {
        const name = page.peekRaw(names.length) ?? "";
        if (!NAME.test(name)) break;
        names.push(name);
      }
      if (names.length > 1) page.restate(names.length, names.join(" "));
    }),
  ];
});
