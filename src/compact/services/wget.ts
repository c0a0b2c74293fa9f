import type { Page } from "../core/page.ts";
import { at, formatOf } from "../parts/steps.ts";

const DOTS = /^ {0,7}\d{1,9}K [.,][ .,]{20,80}(?:\d{1,3}%)? {0,4}[\d.,]{1,6}[KMG]?(?:[ =][\d.,dhms ]{1,12})?$/;

/** wget's rows of dots. The last of a run says how far it got. */
export const wgetDots = formatOf("wget", [DOTS], () => [at(DOTS, keepLastRow)]);

function keepLastRow(page: Page): void {
  page.drop(page.count(DOTS, 1));
  page.restate(1, page.line.replace(/ [.,][ .,]+/, " ").trim());
}
