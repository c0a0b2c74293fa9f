import type { Format } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { at, formatOf, restating } from "../parts/steps.ts";

const SECTION =
  /^(?:Changes to be committed|Changes not staged for commit|Unmerged paths|(?:Untracked|Ignored) files):$/;
const BRANCH = /^(?:On branch |Your branch |and have \d+ and \d+ different commits)/;
/** Advice on how to go on with a merge or a rebase also tells its state, so that stays. */
const HINT = /^ {2}\(use "git (?:add|restore|rm|push|pull|checkout --|reset HEAD)[ "/].*\)$/;
/** A terminal turns the tab into spaces. */
const ENTRY = /^(?:\t| {8})(?=\S)/;
const ENTRY_WITH_STATE = /^(?:\t| {8})((?:both |new )?[a-z]+(?: by us| by them)?:) +/;
const CLOSING_HINT = /^((?:no changes|nothing) added to commit[a-z ]*) \(use "git add".*\)$/;

/** The long form of `git status`, without its advice and padding. */
export const gitStatus: Format = formatOf("git.status", [], () => [
  restating(CLOSING_HINT, "$1"),
  at(SECTION, (page) => readPart(page, true)),
  at(BRANCH, (page) => readPart(page, false)),
]);

function readPart(page: Page, withEntries: boolean): void {
  const withStates = !page.line.endsWith(" files:");
  page.keep();
  page.drop(page.count(HINT));
  if (withEntries) readEntries(page, withStates);
  if (page.line === "") page.drop();
}

function readEntries(page: Page, withStates: boolean): void {
  for (let indent = ENTRY.exec(page.line); indent; indent = ENTRY.exec(page.line)) {
    const padded = withStates ? ENTRY_WITH_STATE.exec(page.line) : null;
    const path = page.line.slice((padded ?? indent)[0].length);
    page.restate(1, padded ? ` ${padded[1]} ${path}` : ` ${path}`);
  }
}
