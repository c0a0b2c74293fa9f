import type { Page } from "../core/page.ts";
import { dropping, formatOf, omitting } from "../parts/steps.ts";

const PASS = /^\(pass\) /;

export const bunTest = formatOf("bun.test", /^(?:bun test v\d|\((?:pass|fail)\) )/, () => [
  omittingPassedFile,
  omitting(PASS),
  dropping(/^-{31}$/),
]);

function omittingPassedFile(page: Page): void {
  if (!/^\S{1,300}\.[cm]?[jt]sx?:$/.test(page.line)) return;
  const passes = page.count(PASS, 1);
  if (passes === 0 || page.peek(1 + passes) !== "") return;
  page.omit(1 + passes);
  page.drop();
}
