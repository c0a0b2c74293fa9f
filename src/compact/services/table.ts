import { commonest } from "../core/equal-values.ts";
import type { Page } from "../core/page.ts";
import { at, formatOf } from "../parts/steps.ts";

const HEADING = /^[A-Z][A-Z\d()%/_ -]{0,2000} {2}[A-Z][A-Z\d()%/_ -]{0,200}$/;
const COLUMN_NAME = /\S+(?: \S+)*/g;
const FEWEST_ROWS = 4;
const USUAL_SHARE = 0.75;

/** The tables of kubectl and docker. Every row stays. What most rows hold in a column is said once. */
export const table = formatOf("service.table", [], () => [at(HEADING, readTable)]);

function readTable(page: Page): void {
  const columns = [...page.line.matchAll(COLUMN_NAME)];
  const fits = (line: string): boolean =>
    /^\S/.test(line) &&
    !HEADING.test(line) &&
    line.length > (columns[1]?.index ?? 0) &&
    columns.every(({ index }) => index === 0 || line.slice(index - 2, index).trim() === "");
  const lines = page.slice(1, page.count(fits, 1));
  if (lines.length < FEWEST_ROWS) return;
  const rows = lines.map((line) =>
    columns.map(({ index }, place) => line.slice(index, columns[place + 1]?.index).trim() || '""'),
  );
  const names = columns.map(([name]) => name);
  const usual = names.map((_, place) => (place === 0 ? undefined : usualOf(rows.map((row) => row[place] ?? ""))));
  const shownOf = (row: readonly string[]): string =>
    [
      ...row.filter((_, place) => usual[place] === undefined),
      ...row.flatMap((cell, place) => ((usual[place] ?? cell) === cell ? [] : `${names[place]}=${cell}`)),
    ].join("  ");
  const own = names.filter((_, place) => usual[place] === undefined).join("  ");
  const shared = usual.flatMap((value, place) => (value === undefined ? [] : `${names[place]}=${value}`)).join("  ");
  page.restate(1 + rows.length, [shared === "" ? own : `[${own}; unless shown: ${shared}]`, ...rows.map(shownOf)]);
}

function usualOf(cells: readonly string[]): string | undefined {
  const value = commonest(cells);
  return cells.filter((cell) => cell === value).length >= USUAL_SHARE * cells.length ? value : undefined;
}
