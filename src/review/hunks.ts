// Texts here have a character for each byte, so that a hunk goes back exactly in any encoding.
import type { StructuredPatchHunk } from "diff";
import { linesOf } from "../undo/contents.ts";
import { compareTexts } from "../undo/views/patch.ts";

/** Lines counted from 0, without `end`. An insertion's is empty on the old side. */
interface LineRange {
  start: number;
  end: number;
}

/** The later text, with one hunk as the earlier had it. */
export function withoutHunk(
  before: string,
  after: string,
  { oldStart, oldLines, newStart, newLines }: StructuredPatchHunk,
): string {
  const [earlier, later] = [linesOf(before), linesOf(after)];
  return [
    later.slice(0, newStart - 1),
    earlier.slice(oldStart - 1, oldStart - 1 + oldLines),
    later.slice(newStart - 1 + newLines),
  ]
    .flat()
    .join("");
}

/** For each hunk, whether the present text has its lines as they were before, and no longer as they were after. */
export function areTakenBack(
  hunks: readonly StructuredPatchHunk[],
  before: string,
  after: string,
  present: string,
): boolean[] {
  const changesSince = (text: string): LineRange[] =>
    compareTexts(text, present, 0).map((hunk) => changedLines(hunk, "old"));
  const touch = (changes: readonly LineRange[], lines: LineRange): boolean =>
    changes.some(({ start, end }) => start <= lines.end && end >= lines.start);
  const [sinceBefore, sinceAfter] = [changesSince(before), changesSince(after)];
  return hunks.map(
    (hunk) => !touch(sinceBefore, changedLines(hunk, "old")) && touch(sinceAfter, changedLines(hunk, "new")),
  );
}

function changedLines(hunk: StructuredPatchHunk, side: "old" | "new"): LineRange {
  const lines = hunk.lines.filter((line) => !line.startsWith("\\"));
  const isChange = (line: string): boolean => !line.startsWith(" ");
  const start = hunk[`${side}Start`] - 1;
  return {
    start: start + lines.findIndex(isChange),
    end: start + hunk[`${side}Lines`] - lines.toReversed().findIndex(isChange),
  };
}
