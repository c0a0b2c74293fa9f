import { baseName, type Call, toCall } from "../../command/call.ts";
import { type Command, callOf, type Invocation, type Line } from "../../command/line.ts";
import { isRelay, rearranges } from "./kinds.ts";
import { LISTED_LINES, type Match } from "./match.ts";

// Where the lines come from that a command only passes on: from an earlier stage of its pipeline, or from a log.

const callAt = (stage: Command | undefined): Call => (stage ? callOf(stage) : toCall([]));

/** The command whose lines come out of a pipeline unchanged; the command itself if it is no relay. */
export function sourceOf(command: Command): Command | undefined {
  return [...command.upstream, command].findLast((stage, index) => index === 0 || !isRelay(callAt(stage)));
}

/** The stages after `source`, up to the pipeline's last. */
const stagesAfter = (source: Command, command: Command): Call[] =>
  source === command ? [] : [...command.upstream.slice(command.upstream.indexOf(source) + 1), command].map(callAt);

/** The rule for what is left of the source's output at the end of its pipeline, if any. */
export function behindPipe(match: Match, source: Command, command: Command): Match | undefined {
  const stages = stagesAfter(source, command);
  const { listsLines, exact } = match.rule;
  if (stages.some(rearranges)) return listsLines ? { ...match, rule: LISTED_LINES } : undefined;
  // A diff or a listing that has lost some of its lines could be misread.
  return exact && !listsLines && stages.some(({ program }) => program === "grep") ? undefined : match;
}

/** The last stage sees only text. Output that may hold a file's content is safe there only if it is sure to be known. */
export function isKnownBehindPipe({ rule, call }: Match, source: Command, command: Command): boolean {
  const keepsShape = ({ program }: Call): boolean =>
    rule.listsLines ? program !== "tail" : /^(head|cat|tee)$/.test(program);
  return !rule.exact || (stagesAfter(source, command).every(keepsShape) && rule.recognisable?.(call) === true);
}

/** Any other name suggests data that a program was run to produce. */
const LOG_NAME = /^[^.]+$|\.(?:log|txt|out|output)$/;

/** Each `tail` is held against all that runs before it, so a longer line would take quadratic time. */
const MOST_INVOCATIONS = 500;

/** For the `tail` in `npm test > log; tail log`: what wrote that file earlier in the line. */
export function writersOfLog(command: Command, { invocations }: Line): Invocation[] {
  if (invocations.length > MOST_INVOCATIONS) return [];
  const [reader, again] = command.invocations;
  const file = reader?.words.at(-1);
  if (!reader || again || !file || !LOG_NAME.test(baseName(file)) || reader.launchers.length > 0) return [];
  if (reader.program !== "tail" || !isRelay({ ...reader, args: reader.args.slice(0, -1) })) return [];
  return invocations
    .slice(0, invocations.indexOf(reader))
    .filter(({ writes, cwd }) => writes.includes(file) && (file.startsWith("/") || cwd === reader.cwd));
}
