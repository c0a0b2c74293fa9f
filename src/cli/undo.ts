import { type Command, InvalidArgumentError, Option } from "commander";
import { loadConfig } from "../config/load.ts";
import { logError } from "../store/error-log.ts";
import { allHistories } from "../store/histories.ts";
import { toText } from "../system/byte-paths.ts";
import { messageOf, UserError } from "../system/errors.ts";
import { isTooWide } from "../system/project.ts";
import { quote } from "../system/quote.ts";
import { catchUp, Log } from "../undo/log.ts";
import { carryOut } from "../undo/restore/carry-out.ts";
import { changesAnything, isBlocked, leavesStepsStanding, planUndo } from "../undo/restore/plan.ts";
import { selectRedo, selectUndo, withIds } from "../undo/restore/select.ts";
import { copyAhead } from "../undo/upkeep/first-copy.ts";
import { pruneHistory } from "../undo/upkeep/prune.ts";
import { purgeProject, purgeSteps } from "../undo/upkeep/purge.ts";
import { asDiffs } from "../undo/views/file-diffs.ts";
import { patchesOf, patchText } from "../undo/views/patch.ts";
import { overlapsText, plannedChanges, reportOn } from "../undo/views/report.ts";
import { count } from "../undo/words.ts";
import { printPaged, styleInPatch } from "./pager.ts";
import { findPlace, logAsOfNow, type Place, typedPath } from "./place.ts";
import { printSteps } from "./undo-list.ts";

interface Options {
  to?: string;
  prompt?: boolean;
  file?: string;
  dryRun?: boolean;
  leave?: boolean;
  markers?: boolean;
  force?: boolean;
  allSessions?: boolean;
  list?: boolean;
  grep?: string;
  limit?: number;
  format?: "text" | "json";
  all?: boolean;
  purge?: boolean;
  prune?: boolean;
  copy?: boolean;
}

const EXAMPLES = ["", " --list", " --prompt", " --to 3fa9c1", " --file src/app.ts --dry-run"].map(
  (text) => `  rtk undo${text}`,
);
const CHOICES = ["leave", "markers", "force"] as const;

export function addUndo(program: Command): void {
  const restoring = ["to", "prompt", "dryRun", ...CHOICES];
  const ofList = (flags: string, description: string): Option =>
    new Option(flags, description).implies({ list: true }).conflicts(restoring);
  const undoCommand = program
    .command("undo")
    .description("take back the last tool call that deleted or overwrote something; again to go further back")
    .argument("[id...]", "these steps instead")
    .option("--to <id>", "return to before that step")
    .addOption(new Option("--prompt", "take back all that the last prompt did").conflicts("to"));
  withRestoringOptions(undoCommand)
    .addOption(
      new Option("--list", "show the steps, newest first; with --file, that file's history").conflicts(restoring),
    )
    .addOption(ofList("--grep <text>", "list the steps that added or removed that text"))
    .addOption(ofList("--limit <number>", "list that many steps, or `all`").argParser(parseLimit))
    .addOption(ofList("--format <format>", "of the list").choices(["text", "json"]))
    .addOption(
      new Option("--purge", "delete this project's steps, or those named, for good").conflicts([
        "list",
        "file",
        ...restoring,
      ]),
    )
    .option("--all", "of every project")
    .addOption(new Option("--prune").hideHelp())
    .addOption(new Option("--copy").hideHelp())
    .addHelpText("after", `\nExamples:\n${EXAMPLES.join("\n")}`)
    .action(undo);
  withRestoringOptions(program.command("redo").description("take back the last undo; again to go further forward"))
    .addHelpText("after", "\nExamples:\n  rtk redo\n  rtk redo --file src/app.ts")
    .action(async (options: Options) => restore("redo", [], options, await findPlace()));
  // `main.ts` runs this itself. Here it gets its help and its usage errors.
  program
    .command("save")
    .description("back up what a command would destroy, without running it")
    .argument("<program...>", "the program and its arguments")
    .addHelpText("after", "\nExample:\n  rtk save -- rm -r notes && rm -r notes");
}

const withRestoringOptions = (command: Command): Command =>
  command
    .option("--file <path>", "only that file or folder")
    .option("--dry-run", "print the diff that would be applied")
    .addOption(
      new Option("--leave", "leave the files in which newer edits overlap, and go past what was not saved").conflicts([
        "markers",
        "force",
      ]),
    )
    .addOption(new Option("--markers", "write conflict markers into them").conflicts("force"))
    .option("--force", "go over the newer edits, saving them first")
    .option("--all-sessions", "take the steps of other sessions too");

function parseLimit(text: string): number {
  if (!/^(all|[1-9]\d*)$/.test(text)) throw new InvalidArgumentError("It is a number from 1, or `all`.");
  return text === "all" ? Infinity : Number(text);
}

async function undo(ids: string[], options: Options): Promise<void> {
  if ((options.to !== undefined || options.prompt) && (ids.length > 0 || options.all)) {
    throw new UserError(
      `${options.prompt ? "--prompt is" : "--to takes one id"} of this project, and goes with neither other ids nor --all.`,
    );
  }
  if (options.grep === "") throw new UserError("--grep needs a text to look for.");
  const place = await findPlace();
  if (options.prune) return prune();
  if (options.copy)
    return place.settings.checkpoints && !isTooWide(toText(place.root))
      ? copyAhead(place.root, place.settings)
      : undefined;
  if (options.purge) return purge(ids, options.all ? undefined : place.root, place);
  if (!options.list) return restore("undo", ids, options, place);
  const file = options.file === undefined ? undefined : typedPath(options.file, place);
  printSteps(logAsOfNow(place, options), { ...options, cwd: place.cwd, ids, file });
}

function restore(verb: "undo" | "redo", ids: string[], options: Options, place: Place): void {
  const { to, prompt, dryRun, allSessions } = options;
  const { cwd, settings, session } = place;
  const root = options.all ? undefined : place.root;
  try {
    catchUp(root, settings, { endsCalls: !dryRun });
  } catch (error) {
    const problem = `the last call cannot be recorded as a step: ${messageOf(error)}`;
    // Without it, an older step would be taken for the last.
    if (ids.length === 0) throw new UserError(problem);
    console.error(`rtk: ${problem}`);
  }
  const log = new Log(root);
  const file = options.file === undefined ? undefined : typedPath(options.file, place);
  const selection = (verb === "undo" ? selectUndo : selectRedo)({ ids, to, prompt, file, session, allSessions }, log);
  const plan = planUndo(selection, log, CHOICES.find((choice) => options[choice]) ?? "stop");
  if (dryRun) {
    const diffs = asDiffs(plannedChanges(plan), plan.contents, place.root);
    printPaged(
      patchText(patchesOf(diffs, plan.contents, { root: place.root, named: file ? [file] : [] })),
      styleInPatch,
    );
  }
  if (isBlocked(plan)) throw new UserError(overlapsText(plan, cwd));

  const chosen =
    verb === "redo" ? [] : prompt ? ["--prompt"] : to === undefined ? plan.steps.map(({ id }) => id) : ["--to", to];
  const command = ["rtk", verb, ...chosen, ...(options.file === undefined ? [] : ["--file", quote(options.file)])].join(
    " ",
  );
  // An undo with nothing to change is logged too, so that the next one goes past these steps.
  const arePast = plan.steps.every((step) => log.isUndone(step, file));
  const isIdle = !changesAnything(plan) && (arePast || leavesStepsStanding(plan));
  const outcome = dryRun || isIdle ? undefined : carryOut(plan, { command, cwd, session }, settings);
  const { text, isWhole } = reportOn(plan, outcome, cwd);
  console.log(text);
  if (!isWhole) process.exitCode = 1;
}

function purge(ids: string[], root: Place["root"] | undefined, { cwd }: Place): void {
  const log = new Log(root);
  const steps = ids.length > 0 ? withIds(ids, log) : log.steps;
  if (ids.length === 0) purgeProject(root, cwd);
  purgeSteps(steps);
  const number = steps.filter(({ kind }) => ids.length > 0 || kind !== "user").length;
  console.log(`Deleted ${count(number, "step")}${ids.length > 0 ? "" : " and all checkpointed content"}.`);
}

async function prune(): Promise<void> {
  for (const history of allHistories()) {
    const { undo: settings, fault } = await loadConfig(toText(history.root));
    try {
      // With a fault, the limits that the user meant may be wider than the defaults.
      if (!fault) pruneHistory(history, settings);
    } catch (error) {
      logError("clearing out old data", error);
    }
  }
}
