import { basename, dirname, join, resolve } from "node:path";
import { type Command, Option } from "commander";
import { loadConfig } from "../config/load.ts";
import { allProjectStores, type StoredStep } from "../store/steps.ts";
import { type Bytes, currentFolder, followExisting, ifReachable, toBytes, toText } from "../system/byte-paths.ts";
import { messageOf, UserError } from "../system/errors.ts";
import { quote } from "../system/quote.ts";
import { historyOf, projectOf, recordOpenCalls } from "../undo/history.ts";
import { pruneProject, pruneSnapshots, purgeProject, purgeSteps } from "../undo/prune.ts";
import { selectSteps, stepsWithIds } from "../undo/restore/select.ts";
import { carryOut, changesAnything, hasConflicts, planUndo } from "../undo/restore/undo.ts";
import { count } from "../undo/summary.ts";
import { printSteps } from "./undo-list.ts";
import { conflictsText, reportUndo } from "./undo-report.ts";

interface Options {
  to?: string;
  file?: string;
  dryRun?: boolean;
  force?: boolean;
  list?: boolean;
  format?: "text" | "json";
  all?: boolean;
  purge?: boolean;
  prune?: boolean;
}

const EXAMPLES = ["", " --list", " --to 3fa9c1", " --file src/app.ts --dry-run"].map((text) => `  rtk undo${text}`);

export function addUndo(program: Command): void {
  const restoring = ["to", "file", "dryRun", "force"];
  program
    .command("undo")
    .description("take back the last tool call that deleted or overwrote something in this project")
    .argument("[id...]", "these steps instead")
    .option("--to <id>", "return to before that step")
    .option("--file <path>", "restore only that file or folder, from the last step that changed it")
    .option("--dry-run", "print the diff that would be applied")
    .option("--force", "go on over newer changes, saving them first")
    .addOption(new Option("--list", "show the steps, newest first").conflicts(restoring))
    .addOption(new Option("--format <format>", "of the list").choices(["text", "json"]).implies({ list: true }))
    .addOption(
      new Option("--purge", "delete this project's steps, or those named, for good").conflicts(["list", ...restoring]),
    )
    .option("--all", "of every project")
    .addOption(new Option("--prune").hideHelp())
    .addHelpText("after", `\nExamples:\n${EXAMPLES.join("\n")}`)
    .action(undo);
  // `main.ts` runs this itself. Here it gets its help and its usage errors.
  program
    .command("save")
    .description("back up what a command would destroy, without running it")
    .argument("<program...>", "the program and its arguments")
    .addHelpText("after", "\nExample:\n  rtk save -- rm -r notes && rm -r notes");
}

async function undo(ids: string[], options: Options): Promise<void> {
  const cwd = ifReachable(currentFolder);
  if (!cwd) throw new UserError("this folder no longer exists. Run rtk undo from the one above it.");
  if (options.to !== undefined && (ids.length > 0 || options.all)) {
    throw new UserError("--to takes one id of this project, and goes with neither other ids nor --all.");
  }
  const project = options.all ? undefined : projectOf(cwd);
  if (options.prune) return prune(cwd);
  if (options.purge) return purge(ids, project, cwd);
  try {
    recordOpenCalls(project, { end: !options.list && !options.dryRun });
  } catch (error) {
    const problem = `the last call cannot be recorded as a step: ${messageOf(error)}`;
    // Without it, an older step would be taken for the last.
    if (!options.list && ids.length === 0) throw new UserError(problem);
    console.error(`rtk: ${problem}`);
  }
  if (!options.list) return restore(ids, options, project, cwd);
  const steps = namedOrAll(ids, project, cwd);
  printSteps(steps, { cwd, project, format: options.format });
}

const namedOrAll = (ids: string[], project: Bytes | undefined, cwd: Bytes): StoredStep[] =>
  ids.length > 0 ? stepsWithIds(ids, historyOf(undefined, cwd)) : historyOf(project, cwd);

async function restore(ids: string[], options: Options, project: Bytes | undefined, cwd: Bytes): Promise<void> {
  const { to, dryRun, force } = options;
  const file = options.file === undefined ? undefined : pathOf(toBytes(options.file), cwd);
  const plan = planUndo(selectSteps({ ids, to, file }, historyOf(project, cwd), () => historyOf(undefined, cwd)));
  const isBlocked = hasConflicts(plan) && !force;
  if (dryRun) for (const text of (await import("../undo/restore/diff.ts")).diffOf(plan, cwd)) console.log(text);
  if (isBlocked) throw new UserError(conflictsText(plan, cwd));
  if (dryRun || !(changesAnything(plan) || plan.interrupted)) return reportUndo(plan, undefined, cwd);

  const chosen = to === undefined ? plan.steps.map(({ id }) => id) : ["--to", to];
  const words = ["rtk", "undo", ...chosen, ...(options.file === undefined ? [] : ["--file", quote(options.file)])];
  const [newest] = plan.steps;
  const home = newest?.project ?? projectOf(newest?.read().cwd ?? cwd);
  const { undo: settings } = await loadConfig(toText(cwd));
  reportUndo(plan, carryOut(plan, home, { command: words.join(" "), cwd }, settings), cwd);
}

/** Steps hold real paths. This one, and folders above it, may be gone. */
function pathOf(typed: Bytes, cwd: Bytes): Bytes {
  const whole = resolve(cwd, typed);
  return join(followExisting(dirname(whole)), basename(whole));
}

function purge(ids: string[], project: Bytes | undefined, cwd: Bytes): void {
  const steps = namedOrAll(ids, project, cwd);
  if (ids.length === 0) purgeProject(project);
  purgeSteps(steps, cwd);
  console.log(`Deleted ${count(steps.length, "step")}${ids.length > 0 ? "" : " and all checkpointed content"}.`);
}

async function prune(cwd: Bytes): Promise<void> {
  for (const store of allProjectStores()) {
    const { undo: settings, fault } = await loadConfig(toText(store.project));
    // The limits that the user meant may be wider than the defaults.
    if (fault) continue;
    pruneProject(store, settings);
    pruneSnapshots(store.project, settings);
  }
  const { undo: settings, fault } = await loadConfig(toText(cwd));
  if (!fault) pruneSnapshots(cwd, settings);
}
