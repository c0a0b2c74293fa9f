import type { Format } from "../core/format.ts";
import { joiningSiblings } from "../parts/siblings.ts";
import { at, dropping, formatOf, omitting, restating } from "../parts/steps.ts";

const STAGES =
  "(?:Enumerating|Counting|Compressing|Writing|Receiving|Unpacking) objects|Resolving deltas|Updating files";
const PROGRESS = new RegExp(
  `^(?=.{0,199}$)(?:remote: )?(?:(?:${STAGES}): +\\d[\\d%()/,.| ]*(?:(?:bytes|[KMG]iB)[\\d/s,.| ]*){0,2}(?:done\\.|completed with \\d+ local objects?\\.)? {0,80}` +
    "|Delta compression using up to \\d+ threads\\.?|Total \\d+ \\(delta \\d+\\), reused \\d.*)$",
);
/** The line that reports the rejection gives the same reason. */
const PUSH_ADVICE = /^hint: Updates were rejected because (?:the tip of|a pushed branch tip|the remote contains work)/;
const NEW_REF = /^ \* \[new (branch|tag)\] +(\S+) +-> ((?:[^\s/]+\/)?\2)$/;
const FILE_EVENT = /^ (?:create|delete) mode \d{6} /;

const droppingPushAdvice = at(PUSH_ADVICE, (page) => {
  const before = page.count((line) => line.startsWith("hint: ") && !line.includes("'Note about fast-forwards'"));
  if (page.peek(before)?.startsWith("hint: See the ")) page.drop(before + 1);
  else page.keep(before);
});

/** What git says as it pushes, fetches, merges and commits. Messages from hooks and servers stay. */
export const gitReports: Format = formatOf("git.reports", [], () => [
  dropping(PROGRESS),
  droppingPushAdvice,
  omitting(/^Auto-merging \S/),
  restating(NEW_REF, " * [new $1] $3"),
  at(
    FILE_EVENT,
    joiningSiblings((line) => FILE_EVENT.exec(line)?.[0].length),
  ),
]);
