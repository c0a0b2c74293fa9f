import type { Format } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { formatOf } from "../parts/steps.ts";

const SECTION =
  /^(?:Changes to be committed|Changes not staged for commit|Unmerged paths|(?:Untracked|Ignored) files):$/;
const BRANCH = /^(?:On branch |Your branch |and have \d+ and \d+ different commits)/;
/** Advice on how to go on with a merge or a rebase also tells its state, so that stays. */
const HINT = /^ {2}\(use "git (?:add|restore|rm|push|pull|checkout --|reset HEAD)[ "/].*\)$/;
/** A terminal turns the tab into spaces. */
const ENTRY = /^(?:\t| {8})(?=\S)/;
const PADDED_STATE = /^((?:both |new )?[a-z]+(?: by us| by them)?:) +/;
const CLOSING_HINT = /^((?:no changes|nothing) added to commit[a-z ]*) \(use "git add".*\)$/;

/** The long form of `git status`, without its advice and padding. */
export const gitStatus: Format = formatOf("git.status", undefined, () => [
  (page) => {
    const { line } = page;
    if (CLOSING_HINT.test(line)) return page.restate(1, line.replace(CLOSING_HINT, "$1"));
    if (!SECTION.test(line) && !BRANCH.test(line)) return;
    page.keep();
    page.drop(page.count(HINT));
    if (SECTION.test(line)) readEntries(page, !line.endsWith(" files:"));
    if (page.line === "") page.drop();
  },
]);

function readEntries(page: Page, withStates: boolean): void {
  while (ENTRY.test(page.line)) {
    const entry = page.line.replace(ENTRY, "");
    page.restate(1, ` ${withStates ? entry.replace(PADDED_STATE, "$1 ") : entry}`);
  }
}
