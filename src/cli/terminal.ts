import { styleText } from "node:util";

/** Colour only on a terminal, and never under NO_COLOR. */
export function styled(style: Parameters<typeof styleText>[0], text: string): string {
  return process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, text, { validateStream: false }) : text;
}

/** Text from outside, such as a program's name, with nothing left in it that a terminal would act on. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, "?");

export const formatCount = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

/** Columns under a heading row. The first is aligned left, the others right. */
export function formatTable(headings: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const cells = [headings, ...rows].map((row) =>
    row.map((cell) => (typeof cell === "number" ? formatCount(cell) : printable(cell))),
  );
  const widths = headings.map((_, column) =>
    cells.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0),
  );
  const [head = "", ...lines] = cells.map((row) =>
    row
      .map((cell, column) => (column === 0 ? cell.padEnd(widths[0] ?? 0) : cell.padStart(widths[column] ?? 0)))
      .join("  "),
  );
  return [styled("bold", head), ...lines].join("\n");
}
