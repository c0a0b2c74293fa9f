import { at, formatOf } from "../parts/steps.ts";

const ENCODED_STATE = /^(<!--.{0,80}?)[\w+/=-]{300,}( ?-->)$/;
const PASSED_CHECK = /^([^\t]{1,200}\t(?:pass|skipping)\t[\dhms]{1,12})\thttps:\/\/[^\t]{1,400}\t?([^\t]*)$/;

/** `gh pr view` and `gh issue view`. What people wrote stays exact; bots keep their own state in hidden comments. */
export const discussion = formatOf("github.discussion", [], () => [
  at(ENCODED_STATE, (page) => page.shorten(1, page.line.replace(ENCODED_STATE, "$1[…]$2"))),
]);

/** `gh pr checks`. A check that failed or is still running keeps its address. */
export const checks = formatOf("github.checks", [PASSED_CHECK], () => [
  at(PASSED_CHECK, (page) => page.shorten(1, page.line.replace(PASSED_CHECK, "$1\t$2").trimEnd())),
]);
