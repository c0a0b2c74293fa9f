import { XARGS } from "../../command/children.ts";
import { type Arguments, hasAny, lastValue, readArguments } from "../../command/flags.ts";
import { type Bytes, follow, onDisk, statsOf, unescaped } from "../../system/byte-paths.ts";
import { UserError } from "../../system/errors.ts";
import { readFileSync } from "../../system/fs.ts";
import { combine, type Loss, type LossOf, type Site, uncertain } from "./loss.ts";

const QUOTED = /'([^'\n]*)'|"([^"\n]*)"|\\(.)/gs;
const ITEM = /(?:'[^'\n]*'|"[^"\n]*"|\\.|[^ \t\n])+/gs;

/** `xargs`: what the commands that it would build from its input destroy. */
export function xargsLoss(args: readonly Bytes[], site: Site, lossOf: LossOf): Loss {
  const read = readArguments(args, XARGS);
  const file = lastValue(read, "arg-file");
  const input = file === undefined || file === "-" ? site.input() : readList(file, site.cwd);
  const loss = combine(commandsOf(read, input).map((argv) => lossOf(argv, { ...site, input: () => "" })));
  return hasAny(read, "interactive", "eof") ? uncertain(loss) : loss;
}

function readList(file: Bytes, cwd: Bytes): Bytes {
  const path = /^\/(dev|proc)\//.test(file) ? file : follow(cwd, file);
  if (!path) return "";
  // Reading a pipe would take the names away from xargs.
  if (!statsOf(path)?.isFile()) throw new UserError("xargs -a reads no regular file; pipe the names into xargs");
  return readFileSync(onDisk(path), "latin1");
}

function commandsOf(read: Arguments, input: Bytes): Bytes[][] {
  const { operands: command } = read;
  const delimiter = hasAny(read, "null") ? "\0" : unescaped(lastValue(read, "delimiter") ?? "") || undefined;
  const lines = input.split(delimiter ?? "\n").filter((line) => line !== "");
  const itemsIn = (text: Bytes): Bytes[] => (delimiter ? [text] : (text.match(ITEM) ?? []).map(unquoted));
  if (hasAny(read, "replace")) {
    const mark = lastValue(read, "replace") || "{}";
    const items = delimiter ? lines : lines.map((line) => unquoted(line.replace(/^[ \t]+/, "")));
    return items.map((item) => command.map((word) => word.split(mark).join(item)));
  }
  const byLine = hasAny(read, "max-lines");
  const units = byLine ? lines.map(itemsIn) : (delimiter ? lines : itemsIn(input)).map((item) => [item]);
  const size = Math.max(1, Number(lastValue(read, byLine ? "max-lines" : "max-args") ?? units.length) || 1);
  const marked = command.indexOf(lastValue(read, "insert") ?? "\0");
  return Array.from({ length: Math.max(1, Math.ceil(units.length / size)) }, (_, batch) => {
    const items = units.slice(batch * size, (batch + 1) * size).flat();
    return marked === -1 ? [...command, ...items] : command.flatMap((word, at) => (at === marked ? items : [word]));
  });
}

const unquoted = (item: Bytes): Bytes => item.replace(QUOTED, "$1$2$3");
