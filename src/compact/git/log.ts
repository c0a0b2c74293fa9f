import type { Format } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { at, formatOf } from "../parts/steps.ts";

const COMMIT = /^commit ([\da-f]{10})[\da-f]{30}(?:[\da-f]{24})?( \(.*\))?$/;
const MERGE = /^Merge: ([\da-f ]+)$/;
const AUTHOR = /^Author: ([^<]+) <[^<]*>$/;
const DATE = /^Date: {3}\w{3} (\w{3}) (\d\d?) [\d:]{8} (\d{4}) [+-]\d{4}$/;
const HEADER_OR_MESSAGE = /^(?:Merge: |Author: |Date: | {4}|$)/;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const INDENT = "    ";

/** git's default log, with one line for each commit's header and subject, and the rest of its message below. */
export const gitLog: Format = formatOf("git.log", [], (call) => {
  const asksForDetails = call?.args.some((arg) => /^--(?:date=|no-abbrev|pretty|format)/.test(arg));
  let first = true;
  const readCommit = (page: Page): void => {
    // Whoever looks at one commit may well want its whole hash, address or time.
    const alone = first && page.count((line) => !COMMIT.test(line), 1) === page.remaining - 1;
    first = false;
    if (!alone && readHeader(page)) readBody(page);
    else page.verbatim(1 + page.count(HEADER_OR_MESSAGE, 1));
  };
  return asksForDetails ? [] : [at(COMMIT, readCommit)];
});

function readHeader(page: Page): boolean {
  const commit = COMMIT.exec(page.line);
  const parents = MERGE.exec(page.peek(1) ?? "")?.[1];
  const at = parents ? 2 : 1;
  const author = AUTHOR.exec(page.peek(at) ?? "")?.[1];
  const dated = DATE.exec(page.peek(at + 1) ?? "");
  if (!commit || !dated) return false;
  const [, hash, refs = ""] = commit;
  const [, monthName = "", day = "", year] = dated;
  const month = MONTHS.indexOf(monthName) + 1;
  const subject = page.peekRaw(at + 3);
  if (!author || !month || page.peek(at + 2) !== "" || !subject?.startsWith(INDENT)) return false;

  const date = `${year}-${String(month).padStart(2, "0")}-${day.padStart(2, "0")}`;
  const merge = parents ? ` (merge of ${parents})` : "";
  page.shorten(at + 2, `${hash}${refs}${merge} ${date} ${author}: ${subject.slice(INDENT.length)}`);
  page.drop(2);
  return true;
}

function readBody(page: Page): void {
  // A subject that runs on for several lines has no empty line after its first.
  if (page.line === INDENT || (page.line === "" && page.peek(1)?.startsWith(INDENT))) page.drop();
  page.verbatim(page.count((line) => line.startsWith(INDENT)));
  if (page.line === "") page.drop();
}
