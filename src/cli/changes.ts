import type { Command } from "commander";
import { ifWhole, type LoggedStep } from "../store/steps.ts";
import { toBytes } from "../system/byte-paths.ts";
import { UserError } from "../system/errors.ts";
import { isWithin } from "../system/folders.ts";
import { isCall } from "../undo/changes.ts";
import type { Log } from "../undo/log.ts";
import { isUnconfirmed } from "../undo/restore/select.ts";
import { diffBetween, diffOfSteps, type FileDiff } from "../undo/views/file-diffs.ts";
import { patchesOf, patchText, quoted } from "../undo/views/patch.ts";
import { gitWords } from "../undo/views/summary.ts";
import { count } from "../undo/words.ts";
import { printPaged, styleInPatch } from "./pager.ts";
import { findPlace, logAsOfNow, typedPath } from "./place.ts";

interface Options {
  session?: boolean;
  stat?: boolean;
  binary?: boolean;
}

const RANGE = /^([\da-f]{6})(?:\.\.([\da-f]{6}))?$/;
const EXAMPLES = ["", " --stat --session", " 3fa9c1 -- src", " 3fa9c1..91ae62"].map((text) => `  rtk changes${text}`);

export function addChanges(program: Command): void {
  program
    .command("changes")
    .description("print the diff of the last prompt, without your own edits")
    .usage("[options] [ID | ID..ID] [-- PATH...]")
    .argument("[what...]", "one step, or from after one step to after another; then the paths to show")
    .option("--session", "of the whole session")
    .option("--stat", "only count the changed lines")
    .option("--binary", "put binary files of any size into the patch")
    .addHelpText("after", `\nExamples:\n${EXAMPLES.join("\n")}`)
    .action(changes);
}

async function changes(words: string[], options: Options): Promise<void> {
  const place = await findPlace();
  const separator = process.argv.indexOf("--");
  const hasRange =
    words.length > (separator < 0 ? 0 : process.argv.length - separator - 1) && RANGE.test(words[0] ?? "");
  const [, from, to] = (hasRange && RANGE.exec(words[0] ?? "")) || [];
  if (from && options.session) throw new UserError("--session goes with no id.");
  const named = words.slice(hasRange ? 1 : 0).map((word) => typedPath(word, place));
  const log = logAsOfNow(place);
  const steps = from ? [log.withId(from)] : latestSteps(log, place.session, options.session === true);
  const all = to ? diffBetween(steps[0], log.withId(to), log) : diffOfSteps(steps, log);
  const isNamed = ({ path, oldPath }: FileDiff): boolean =>
    named.some((top) => isWithin(path, top) || isWithin(oldPath, top));
  const diffs = named.length > 0 ? all.filter(isNamed) : all;
  const stray =
    separator < 0 &&
    named.find((path) => !log.steps.some((step) => ifWhole(step)?.files.some((change) => isWithin(change.path, path))));
  if (stray)
    throw new UserError(
      `${words[named.indexOf(stray) + Number(hasRange)]} is neither a step's id nor a path that a step changed.`,
    );

  const printed = patchesOf(diffs, log.contents, { root: place.root, named, binary: options.binary });
  const inGit = to || named.length > 0 ? [] : steps.toReversed().flatMap((step) => gitWords(step.read(), place.cwd));
  const notes = [...new Set(inGit)].map((words) => toBytes(`# git: ${words}\n`)).join("");
  if (diffs.length === 0 && notes === "") console.error("No changes.");
  else printPaged(notes + (options.stat ? statText(printed) : patchText(printed)), styleInPatch);
}

/** Those of the last prompt or session, with the undos that took some of them back. */
function latestSteps(log: Log, asking: string | undefined, wholeSession: boolean): LoggedStep[] {
  const calls = log.steps.filter((logged) => isCall(logged) && ifWhole(logged) && !isUnconfirmed(logged));
  const last = calls.find((logged) => logged.read().session === asking) ?? calls[0];
  if (!last) throw new UserError("no agent has changed anything in this project yet.");
  const { session, prompt } = last.read();
  const isOfIt = (logged: LoggedStep): boolean =>
    logged === last ||
    (logged.read().session === session && (wholeSession || (!!prompt && logged.read().prompt === prompt)));
  const withUndos = (steps: readonly LoggedStep[]): LoggedStep[] =>
    steps.length > 0 ? [...steps, ...withUndos([...new Set(steps.flatMap((step) => log.undosOf(step)))])] : [];
  const own = calls.filter(isOfIt);
  const steps = new Set(withUndos(own));
  // An undo that also took back other steps would bring their reverse into the diff.
  const isWhollyOwn = (logged: LoggedStep): boolean =>
    logged.read().takesBack?.ids.every((id) => [...steps].some((step) => step.id === id)) ?? true;
  return [...steps].filter(isWhollyOwn).sort((a, b) => b.position - a.position);
}

function statText({ patches, generated }: ReturnType<typeof patchesOf>): string {
  const width = patches.reduce((widest, { name }) => Math.max(widest, quoted(name).length), 0);
  const rows = patches.map(
    ({ name, note, added, removed }) => ` ${quoted(name).padEnd(width)} | ${note ?? `+${added} -${removed}`}\n`,
  );
  const sum = (key: "added" | "removed"): number => patches.reduce((total, patch) => total + patch[key], 0);
  const output = generated > 0 ? `, and ${count(generated, "file")} of build output` : "";
  return `${rows.join("")} ${count(patches.length, "file")} changed, +${sum("added")} -${sum("removed")}${output}\n`;
}
