import { baseName, type Call, toCall } from "../../command/call.ts";
import { type Command, callOf, type Invocation, type Line } from "../../command/line.ts";
import { isRelay, picksLines } from "./kinds.ts";
import type { Match } from "./match.ts";

// Where the lines come from that a command only passes on: from an earlier stage of its pipeline, or from a log.

const callAt = (stage: Command | undefined): Call => (stage ? callOf(stage) : toCall([]));

/** The command whose lines come out of a pipeline unchanged; the command itself if it is no relay. */
export function sourceOf(command: Command): Command | undefined {
  const passesLines = (stage: Command | undefined): boolean =>
    isRelay(callAt(stage)) || (stage !== command && picksLines(callAt(stage)));
  return [...command.upstream, command].findLast((stage, index) => index === 0 || !passesLines(stage));
}

/** The stages after `source`, up to the pipeline's last. */
const stagesAfter = (source: Command, command: Command): Call[] =>
  source === command ? [] : [...command.upstream.slice(command.upstream.indexOf(source) + 1), command].map(callAt);

/** Whether the source's rule still fits. Lines that were sorted, or picked out, are a report no more. */
export function fitsBehindPipe({ rule }: Match, source: Command, command: Command): boolean {
  const rearranges = ({ program, args }: Call): boolean =>
    program === "sort" || (program === "grep" && !args.some((arg) => /^-\w*v\w*$/.test(arg)));
  return rule.listsLines === true || !stagesAfter(source, command).some(rearranges);
}

/** The last stage sees only text. Output that may hold a file's content is safe there only if it is sure to be known. */
export function isKnownBehindPipe({ rule, call }: Match, source: Command, command: Command): boolean {
  const keepsShape = ({ program }: Call): boolean =>
    rule.listsLines ? program !== "tail" : /^(head|cat|tee)$/.test(program);
  return !rule.exact || (stagesAfter(source, command).every(keepsShape) && rule.recognisable?.(call) === true);
}

/** Any other name suggests data that a program was run to produce. */
const LOG_NAME = /^[^.]+$|\.(?:log|txt|out|output)$/;

/** For the `tail` in `npm test > log; tail log`: what wrote that file earlier in the line. */
export function writersOfLog(command: Command, { invocations }: Line): Invocation[] {
  const [reader, again] = command.invocations;
  const file = reader?.words.at(-1);
  if (!reader || again || !file || !LOG_NAME.test(baseName(file)) || reader.launchers.length > 0) return [];
  if (reader.program !== "tail" || !isRelay({ ...reader, args: reader.args.slice(0, -1) })) return [];
  return invocations
    .slice(0, invocations.indexOf(reader))
    .filter(({ writes, cwd }) => writes.includes(file) && (file.startsWith("/") || cwd === reader.cwd));
}
