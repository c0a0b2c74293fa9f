import type { Page } from "../core/page.ts";
import { FOLDERS, sharingStarts } from "../parts/shared-start.ts";
import { at, dropping, formatOf } from "../parts/steps.ts";

const DEPRECATED = /^npm (?:warn|WARN) deprecated (\S{1,300}): (.*)/;
const SECURITY = /secur|vulnerab|CVE-/i;
const USAGE = /^npm error(?:$| \[| {3})/;
const PACKED_FILE = /^npm notice ([\d.]+ ?[kMG]?B) +(\S.*)$/;

export const npm = formatOf("npm", [/^npm (?:warn|WARN|error|notice) /], () => [
  at(DEPRECATED, listDeprecations),
  // After a usage error, such as `npm ci` with a stale lock file, npm prints the command's whole help.
  at(/^npm error Options:$/, (page) => page.omit(1 + page.count(USAGE, 1))),
  at(PACKED_FILE, listPackedFiles),
  dropping(/^npm (?:error|notice)$/),
  dropping(/^ {2}run `npm fund` for details$/),
]);

/** The packages' names stay, and so does a notice that speaks of security. */
function listDeprecations(page: Page): void {
  const names: string[] = [];
  const count = page.count((line) => {
    const found = DEPRECATED.exec(line);
    return found !== null && !SECURITY.test(found[2] ?? "") && names.push(found[1] ?? "") > 0;
  });
  if (count > 1) page.shorten(count, `npm warn deprecated ${names.join(", ")}`);
}

/** Every file that `npm pack` or `npm publish` lists stays, with its size. */
function listPackedFiles(page: Page): void {
  const files = page.slice(0, page.count(PACKED_FILE)).map((line) => line.replace(PACKED_FILE, "$2 $1"));
  page.restate(files.length, sharingStarts(files, FOLDERS));
}
