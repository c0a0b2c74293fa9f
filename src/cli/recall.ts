import { isUtf8 } from "node:buffer";
import { isatty } from "node:tty";
import { type Command, InvalidArgumentError } from "commander";
import { estimateTokens } from "../compact/core/estimate.ts";
import { callingAgent } from "../features/commands.ts";
import { writeAll } from "../run/write.ts";
import { findOutput } from "../store/outputs.ts";
import { recordEvent } from "../store/statistics.ts";
import { messageOf, UserError } from "../system/errors.ts";
import { existsSync, fstatSync, readFileSync, statSync } from "../system/fs.ts";
import { processAt } from "../system/processes.ts";

interface Selection {
  grep?: RegExp;
  lines?: { first: number; last: number };
}

export function addRecall(program: Command): void {
  program
    .command("recall")
    .description("print the raw output behind a compacted one")
    .argument("<id>", "from the line that ends the compacted output")
    .option("--grep <pattern>", "only lines that match this regular expression", parsePattern)
    .option("--lines <A-B>", "only these lines, counted from 1; also A or A-", parseRange)
    .addHelpText("after", "\nExample:\n  rtk recall 3fa9c1 --grep PASSED --lines 1-200")
    .action(recall);
}

function recall(id: string, selection: Selection): void {
  const path = findOutput(id);
  if (!path) throw new UserError(`no stored output has the id ${id}. It may have expired; run the command again.`);
  const raw = readFileSync(path);
  const shown = selection.grep || selection.lines ? select(raw, selection) : raw;
  writeAll(1, shown);
  if (mayReachModel())
    recordEvent({ kind: "recall", time: Date.now(), id, shown: [shown.length, estimateTokens(shown)] });
}

/** False for the user's own terminal, and for a redirection. What a pipe passes on is not known, so it counts. */
function mayReachModel(): boolean {
  const stdout = fstatSync(1);
  const inAgent = callingAgent() !== undefined;
  if (stdout.isFIFO() || stdout.isSocket()) return inAgent || !isatty(2);
  if (!inAgent || !stdout.isFile()) return inAgent && isatty(1);
  // An agent may collect both streams in a file, which its shell then has open too.
  const ofShell = /sh$/.test(processAt(process.ppid)?.argv[0] ?? "") && `/proc/${process.ppid}/fd/1`;
  const collected = ofShell && existsSync(ofShell) ? statSync(ofShell) : fstatSync(2);
  return stdout.dev === collected.dev && stdout.ino === collected.ino;
}

function select(raw: Buffer, selection: Selection): Buffer {
  const { grep, lines: { first, last } = { first: 1, last: Infinity } } = selection;
  // Latin-1 carries any bytes through unchanged.
  const encoding = isUtf8(raw) ? "utf8" : "latin1";
  const lines = raw.toString(encoding).split(/(?<=\n)/);
  const chosen = lines.slice(first - 1, last).filter((line) => grep?.test(line.replace(/\r?\n$/, "")) ?? true);
  if (chosen.length === 0) throw new UserError(`none of the ${lines.length} lines is selected`);
  return Buffer.from(chosen.join(""), encoding);
}

function parsePattern(text: string): RegExp {
  try {
    return new RegExp(text);
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}

function parseRange(text: string): Selection["lines"] {
  const [, from, dash, to] = /^(\d+)(-)?(\d+)?$/.exec(text) ?? [];
  const first = Number(from);
  const last = dash ? Number(to ?? Infinity) : first;
  if (!(first >= 1 && last >= first)) throw new InvalidArgumentError("Give a range such as 10-40.");
  return { first, last };
}
