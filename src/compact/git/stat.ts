import { FOLDERS, sharingStarts } from "../parts/shared-start.ts";
import { at, formatOf } from "../parts/steps.ts";

const ROW = /^ (\S(?:[^|]{0,300}?\S)?) {1,200}\| {1,8}(\d+ [+-]+|\d+ ?|Bin(?: \d+ -> \d+ bytes)?)$/;
const ROW_WITH_A_BAR = /^ \S{1,300} {1,200}\| {1,8}\d+ [+-]+$/;
const FEWEST_ROWS = 6;

/** The files of `--stat`, a pull or a merge, without padding and under the folders that they share. */
export const diffStat = formatOf("git.stat", [ROW_WITH_A_BAR], () => [
  at(ROW, (page) => {
    const rows = page.slice(0, page.count(ROW));
    if (rows.length < FEWEST_ROWS) page.keep(rows.length);
    else
      page.restate(
        rows.length,
        sharingStarts(
          rows.map((row) => row.replace(ROW, "$1 | $2")),
          FOLDERS,
        ),
      );
  }),
]);
