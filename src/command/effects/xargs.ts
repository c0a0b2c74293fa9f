import { unescaped } from "../../system/byte-paths.ts";
import { hasAny, lastValue, readArguments } from "../flags.ts";

/** How `xargs` builds commands from its input. */
export interface Xargs {
  kind: "xargs";
  command: string[];
  /** The file that it reads in place of its standard input. */
  listFile: string | undefined;
  /** What ends an item, with escapes as typed. Undefined if blanks do, and quotes count. */
  delimiter: string | undefined;
  /** Each item gets a command of its own, and stands wherever this text does. */
  placeholder: string | undefined;
  /** The items stand in place of this word, and not at the end. */
  insertAt: string | undefined;
  batch: { of: "lines" | "items"; size: number };
  /** It asks first, or stops at a certain item. */
  maySkip: boolean;
}

const OPTIONS = [
  ["null 0", "arg-file a=", "delimiter d=", "replace i?", "replace I=", "max-args n=", "max-procs P="],
  ["max-lines l?", "max-lines L=", "max-chars s=", "eof e?", "eof E=", "interactive p", "process-slot-var="],
  ["insert J=", "replacements R=", "replsize S="],
].flat();
const QUOTED = /'([^'\n]*)'|"([^"\n]*)"|\\(.)/gs;
const ITEM = /(?:'[^'\n]*'|"[^"\n]*"|\\.|[^ \t\n])+/gs;

export function readXargs(args: readonly string[]): Xargs {
  const read = readArguments(args, { options: OPTIONS, inOrder: true });
  const file = lastValue(read, "arg-file");
  const byLine = hasAny(read, "max-lines");
  const size = Math.max(1, Number(lastValue(read, byLine ? "max-lines" : "max-args") ?? Infinity) || 1);
  return {
    kind: "xargs",
    command: read.operands.length > 0 ? read.operands : ["echo"],
    listFile: file === "-" ? undefined : file,
    delimiter: hasAny(read, "null") ? "\0" : lastValue(read, "delimiter") || undefined,
    placeholder: hasAny(read, "replace") ? lastValue(read, "replace") || "{}" : undefined,
    insertAt: lastValue(read, "insert"),
    batch: { of: byLine ? "lines" : "items", size },
    maySkip: hasAny(read, "interactive", "eof"),
  };
}

/** The commands that xargs runs for an input, one at a time, since there may be very many. */
export function* commandsFor(
  { command, placeholder, insertAt, batch, ...xargs }: Xargs,
  input: string,
): Generator<string[]> {
  const delimiter = xargs.delimiter && unescaped(xargs.delimiter);
  const lines = input.split(delimiter ?? "\n").filter((line) => line !== "");
  if (placeholder) {
    for (const line of lines) {
      const item = delimiter ? line : unquoted(line.replace(/^[ \t]+/, ""));
      yield command.map((word) => word.split(placeholder).join(item));
    }
    return;
  }
  const itemsIn = (text: string): string[] => (delimiter ? [text] : (text.match(ITEM) ?? []).map(unquoted));
  const units = batch.of === "lines" || delimiter ? lines.map(itemsIn) : itemsIn(input).map((item) => [item]);
  const marked = insertAt === undefined ? -1 : command.indexOf(insertAt);
  // With no input, the command still runs once.
  for (let start = 0; start === 0 || start < units.length; start += batch.size) {
    const items = units.slice(start, start + batch.size).flat();
    yield marked === -1 ? [...command, ...items] : command.flatMap((word, at) => (at === marked ? items : [word]));
  }
}

const unquoted = (item: string): string => item.replace(QUOTED, "$1$2$3");
