import type { Action } from "../core/format.ts";
import { at, formatOf, omitting } from "../parts/steps.ts";

const PACKAGE =
  /^(?:Collecting [\w.-]+(?:$|[[<>=!~@]| \(from | @ )|Processing [./]\S*(?:$| \(from )|Obtaining \S+:\/\/)/;
const STAGE =
  /^(?: {0,2}(?:Downloading|Using cached) \S+ \([\d.]+ (?:[kMG]B|bytes)\)$| {2}[A-Z][\w ().-]{1,200}: (?:started|finished with status 'done')$| +━+ [\d./]+ [kMG]B | {2}(?:Created wheel for \S+: filename=|Stored in directory: |Attempting uninstall: )| {4}(?:Found existing installation: |Uninstalling \S+:$)|(?:Building wheels for|Installing) collected packages: |Successfully built )/;
/** A package that was asked for by name has no "from", and stays. */
const SATISFIED = /^Requirement already satisfied: \S+ in \S+ \(from /;
const ADVICE = /^(?:WARNING: Running pip as the 'root' user|\[notice\] (?:A new release of pip|To update, run))/;
const GOES_ON = /^(?:$| *Successfully |Requirement already satisfied: )/;

const omitProgress: Action = (page) => {
  let lastPackage = -1;
  let index = 0;
  const size = page.count((line) => {
    if (PACKAGE.test(line)) lastPackage = index;
    return lastPackage === index++ || STAGE.test(line);
  });
  // An error does not always name the package that it is about.
  if (lastPackage === -1 || GOES_ON.test(page.peek(size) ?? "")) page.omit(size);
  else {
    page.omit(lastPackage);
    page.keep(size - lastPackage);
  }
};

const satisfied = at(SATISFIED, (page) => {
  const count = 1 + page.count(SATISFIED, 1);
  if (count < 2) return;
  page.omit(count);
  page.note(`[${count} requirements already satisfied]`);
});

export const pip = formatOf(
  "pip",
  [
    /^(?:Requirement already satisfied: |Collecting [\w.-]+(?:[<>=!~]=| \(from )|Obtaining file:| {2}(?:Downloading|Using cached) \S+\.(?:whl|metadata|tar\.gz) \(|Installing collected packages: )/,
  ],
  () => [at(PACKAGE, omitProgress), at(STAGE, omitProgress), satisfied, omitting(ADVICE)],
);
