import type { Page } from "../core/page.ts";
import { at, dropping, formatOf, omitting } from "../parts/steps.ts";

const PASS = /^\(pass\) /;

export const bunTest = formatOf("bun.test", [/^(?:bun test v\d|\((?:pass|fail)\) )/], () => [
  at(/^\S{1,300}\.[cm]?[jt]sx?:$/, omitPassedFile),
  omitting(PASS),
  dropping(/^-{31}$/),
]);

function omitPassedFile(page: Page): void {
  const passes = page.count(PASS, 1);
  if (passes === 0 || page.peek(1 + passes) !== "") return;
  page.omit(1 + passes);
  page.drop();
}
