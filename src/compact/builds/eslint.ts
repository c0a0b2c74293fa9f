import type { Page } from "../core/page.ts";
import { type Diagnostic, groupingByMessage } from "../parts/by-message.ts";
import { at, formatOf } from "../parts/steps.ts";

const ROW = /^ {2,8}(\d+:\d+) {2,8}(error|warning) {2,4}(?=\S)/;

/** ESLint's default "stylish" report. */
export const eslint = formatOf("eslint", [ROW], () => [at(ROW, groupingByMessage(readRow))]);

function readRow(page: Page, offset: number): Diagnostic | undefined {
  const line = page.peek(offset) ?? "";
  const found = ROW.exec(line);
  if (!found) return undefined;
  const rest = line.slice(found[0].length);
  const gap = rest.lastIndexOf("  ");
  const message = gap === -1 ? rest : `${rest.slice(0, gap).trimEnd()}${rest.slice(gap)}`;
  return { position: found[1] ?? "", message: `${found[2]} ${message}`, size: 1 };
}
