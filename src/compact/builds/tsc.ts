import type { Page } from "../core/page.ts";
import { type Diagnostic, groupingByMessage } from "../parts/by-message.ts";
import { at, atEveryLine, formatOf } from "../parts/steps.ts";

const PLAIN = /^(\S.{0,500}?)\((\d+),(\d+)\): (?=error TS\d+: )/;
const SIGNATURE = /^\S{1,500}(?:\(\d+,\d+\):|:\d+:\d+ -) error TS\d+: /;

export const tsc = formatOf("tsc", [SIGNATURE], () => [
  atEveryLine(groupingByMessage(readPlain)),
  at(/^ +~+$/, dropUnderline),
]);

function readPlain(page: Page, offset: number): Diagnostic | undefined {
  const first = page.peek(offset) ?? "";
  const found = PLAIN.exec(first);
  if (!found) return undefined;
  const lines = [first.slice(found[0].length)];
  page.count((line) => line.startsWith("  ") && lines.push(`  ${line}`) > 0, offset + 1);
  return { path: found[1], position: `${found[2]}:${found[3]}`, message: lines.join("\n"), size: lines.length };
}

/** With --pretty. The heading has the column. */
function dropUnderline(page: Page): void {
  if (/^ {0,12}\d+ /.test(page.peek(-1) ?? "")) page.drop();
}
