import type { Format } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { FOLDERS, sharingStarts } from "../parts/shared-start.ts";
import { joiningSiblings } from "../parts/siblings.ts";
import { atEveryLine, formatOf } from "../parts/steps.ts";

const joinSiblings = joiningSiblings(() => 0);

/** One path a line, as from `find` or `grep -l`: neighbours in braces, under the folder that they share. */
export const pathList: Format = formatOf("files.paths", [], () => [atEveryLine(readPaths)]);

export function readPaths(page: Page): void {
  const lines = page.capture(() => {
    while (page.remaining > 0) {
      const { position } = page;
      joinSiblings(page);
      if (page.position === position) page.verbatim();
    }
  });
  page.restate(0, sharingStarts(lines, FOLDERS));
}
