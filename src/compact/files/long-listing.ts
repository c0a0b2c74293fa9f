import { commonest } from "../core/equal-values.ts";
import type { Format } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { atEveryLine, formatOf } from "../parts/steps.ts";

export const TOTAL = /^total \d[\d.,]*[KMGT]?$/;
const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)";
const DATE = `(?:${MONTH} [ \\d]\\d|[ \\d]\\d ${MONTH}) (?:\\d\\d:\\d\\d| \\d{4})|\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d(?::[\\d.]+ [+-]\\d{4})?`;
const ENTRY = new RegExp(`^([-dlps][-rwxsStT]{9}[.+@]?) +\\d+ (\\S+) +(\\S+) +(\\d[\\d.,]*[BKMGT]?) (${DATE}) (.+)$`);
/** Fewer entries do not pay for the line that says what they share. */
const FEWEST_TO_FOLD = 4;

interface Entry {
  mode: string;
  owner: string;
  size: string;
  date: string;
  name: string;
}

/** `ls -l` as sizes and names. Mode, owner and date are said once, and again only where they differ. */
export const longListing: Format = formatOf("files.long-listing", [], () => [
  atEveryLine((page) => {
    const heading = TOTAL.test(page.line) ? 1 : 0;
    const entries = entriesAt(page, heading);
    if (entries.length === 0) return;
    if (entries.length < FEWEST_TO_FOLD) page.verbatim(heading + entries.length);
    else page.shorten(heading + entries.length, describe(entries));
  }),
]);

function entriesAt(page: Page, offset: number): Entry[] {
  const entries: Entry[] = [];
  for (;;) {
    const match = ENTRY.exec(page.peekRaw(offset + entries.length) ?? "");
    if (!match) return entries;
    const [, mode = "", user, group, size = "", date = "", name = ""] = match;
    entries.push({
      mode,
      owner: user === group ? `${user}` : `${user}:${group}`,
      size,
      date: date.trim().replaceAll("  ", " "),
      name,
    });
  }
}

function describe(entries: readonly Entry[]): string[] {
  const modes = entries.map(({ mode }) => mode);
  const usualModes = ["-", "d"].flatMap((type) => commonest(modes.filter((mode) => mode.startsWith(type))) ?? []);
  const usualOwner = commonest(entries.map(({ owner }) => owner));
  const usualDate = commonest(entries.map(({ date }) => date));
  const rows = entries.map(({ mode, owner, size, date, name }) => {
    const folder = mode.startsWith("d");
    return (
      column(!usualModes.includes(mode), mode) +
      column(owner !== usualOwner, `owner=${owner}`) +
      column(!folder, size) +
      column(date !== usualDate, date) +
      (folder && !name.endsWith("/") ? `${name}/` : name)
    );
  });
  return [`[size, name; unless shown: ${[...usualModes, `owner=${usualOwner}`, usualDate].join(" ")}]`, ...rows];
}

const column = (shown: boolean, text: string): string => (shown ? `${text} ` : "");
