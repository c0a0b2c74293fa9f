import type { Command } from "commander";
import { writeAll } from "../run/write.ts";
import { toText } from "../system/byte-paths.ts";
import { UserError } from "../system/errors.ts";
import { createReadStream } from "../system/fs.ts";
import { Log } from "../undo/log.ts";
import { versionAt } from "../undo/views/version.ts";
import { findPlace, typedPath } from "./place.ts";

export function addShow(program: Command): void {
  program
    .command("show")
    .description("print a file as a step left it")
    .argument("<id>", "the step")
    .argument("<path>", "the file")
    .option("--before", "as the step found it")
    .addHelpText("after", "\nExample:\n  rtk show --before 3fa9c1 src/app.ts")
    .action(show);
}

async function show(id: string, typed: string, { before }: { before?: boolean }): Promise<void> {
  const place = await findPlace();
  const log = new Log(place.root);
  const end = before ? "before" : "after";
  const entry = versionAt(log.withId(id), end, typedPath(typed, place), log.contents);
  if (entry.kind === "link") return console.log(toText(entry.target));
  if (entry.kind === "unknown") throw new UserError(`it is not known what ${typed} was ${end} step ${id}.`);
  if (entry.kind !== "file") throw new UserError(`there was no file ${typed} ${end} step ${id}.`);
  const problem = log.contents.problemWith(entry);
  if (problem) throw new UserError(`${typed} cannot be shown, because ${problem}.`);
  const held = log.contents.heldPath(entry);
  for await (const piece of held ? createReadStream(held) : log.contents.pieces(entry)) if (!writeAll(1, piece)) break;
}
