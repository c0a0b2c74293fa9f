import type { Page } from "../core/page.ts";
import { endingLater } from "../parts/ahead.ts";
import { at, dropping, formatOf, omitting } from "../parts/steps.ts";

const READ = /^\S.{0,500}: (?:Refreshing state\.\.\.|Read complete after \w+)(?: \[id=.*\])?$/;
const AT_WORK = /^(\S.{0,500}?): (?:Still )?(?:[Cc]reating|[Mm]odifying|[Dd]estroying|[Rr]eading)\.\.\.(?: \[.*\])?$/;
const DONE = /^(\S.{0,500}?): (?:Creation|Modifications|Destruction|Read) complete after /;
const LEGEND = /^(?:Terraform|OpenTofu) used the selected providers to generate the following execution/;
const LEGEND_LINE =
  /^(?:plan\. Resource actions are indicated with|(?: {2}[+~-]| <=|[+-]\/[+-]) (?:create|update in-place|destroy|read)\b)/;
const RESOURCE = /^ {2}# \S.{0,500} (?:will be|must be) /;
const UNKNOWN_YET = /^ {6}\+ (\w+) += \(known after apply\)$/;

/** Plans and runs of Terraform and OpenTofu. Every resource that changes, and every value that is known, stays. */
export const terraform = formatOf("terraform", [READ, AT_WORK, LEGEND, RESOURCE], () => {
  const ends = endingLater(DONE);
  return [
    omitting(READ),
    at(AT_WORK, (page) => {
      if (ends(page, AT_WORK.exec(page.line)?.[1] ?? "")) page.omit();
    }),
    at(LEGEND, (page) => page.drop(1 + page.count(LEGEND_LINE, 1))),
    dropping(
      /^(?:─{77}|Note: You didn't use the -out option to save this plan, .*|guarantee to take exactly these actions .*)$/,
    ),
    at(/^ {2}\+ resource "/, joinUnknownValues),
  ];
});

/** The attributes of a new resource that have no value yet, on one line at its end. */
function joinUnknownValues(page: Page): void {
  const names: string[] = [];
  page.keep();
  for (const line of page.slice(0, page.count(/^(?: {6}|$)/))) {
    const name = UNKNOWN_YET.exec(line)?.[1];
    if (name) {
      names.push(name);
      page.drop();
    } else page.keep();
  }
  if (names.length > 0) page.note(`      + ${names.join(", ")} = (known after apply)`);
}
