import type { Command } from "commander";
import { follow, onDisk, statsOf, toBytes } from "../system/byte-paths.ts";
import { diskPath } from "../system/disk-path.ts";
import { UserError } from "../system/errors.ts";
import { readFileSync } from "../system/fs.ts";
import { isBinary, LARGEST_TEXT } from "../undo/contents.ts";
import { blame } from "../undo/views/blame.ts";
import { shortened } from "../undo/words.ts";
import { printPaged } from "./pager.ts";
import { findPlace, logAsOfNow } from "./place.ts";

const LONGEST_PROMPT = 36;

export function addBlame(program: Command): void {
  program
    .command("blame")
    .description("give each line that an agent wrote its step's id and prompt")
    .argument("<path>", "the file")
    .addHelpText("after", "\nExample:\n  rtk blame src/app.ts")
    .action(printBlame);
}

async function printBlame(typed: string): Promise<void> {
  const place = await findPlace();
  const path = follow(place.cwd, toBytes(typed));
  const stats = path ? statsOf(path) : undefined;
  if (!path || !stats?.isFile())
    throw new UserError(`${typed} is no file. \`rtk undo --list --file PATH\` shows the history of one that is gone.`);
  const bytes = stats.size <= LARGEST_TEXT ? readFileSync(onDisk(path)) : undefined;
  if (!bytes || isBinary(bytes)) throw new UserError(`${typed} is binary, or larger than ${LARGEST_TEXT >> 20} MB.`);
  const lines = blame(diskPath(path), bytes.toString("latin1"), logAsOfNow(place));
  const labels = lines.map(({ step }) =>
    step ? `${step.id} ${shortened(step.read().promptText ?? step.read().command, LONGEST_PROMPT)}` : "",
  );
  const [width, digits] = [
    labels.reduce((widest, { length }) => Math.max(widest, length), 0),
    `${lines.length}`.length,
  ];
  const rows = lines.map(
    ({ text }, at) =>
      `${toBytes((labels[at] ?? "").padEnd(width))} ${`${at + 1}`.padStart(digits)}| ${text.replace(/\n?$/, "\n")}`,
  );
  printPaged(rows.join(""), (line) => (line.startsWith(" ") ? "dim" : undefined));
}
