import { Command, Option } from "commander";
import { description, version } from "../../package.json";
import { addInbox } from "../features/inbox/cli.ts";
import { messageOf, UserError } from "../system/errors.ts";
import { addAllow } from "./allow.ts";
import { addBlame } from "./blame.ts";
import { addChanges } from "./changes.ts";
import { addCompact } from "./compact.ts";
import { addCompletions } from "./completions.ts";
import { addConfig } from "./config.ts";
import { addDiscover } from "./discover.ts";
import { addDoctor } from "./doctor.ts";
import { addExplain } from "./explain.ts";
import { addGain } from "./gain.ts";
import { addHook } from "./hook.ts";
import { addInit } from "./init.ts";
import { addLearn } from "./learn.ts";
import { addPurge } from "./purge.ts";
import { addRecall } from "./recall.ts";
import { addReview } from "./review.ts";
import { addRewrite } from "./rewrite.ts";
import { addRun } from "./run.ts";
import { addSelf } from "./self.ts";
import { addShow } from "./show.ts";
import { addTrust } from "./trust.ts";
import { addUndo } from "./undo.ts";

const SUBCOMMANDS: readonly ((program: Command) => void)[] = [
  addInit,
  addHook,
  addExplain,
  addAllow,
  addRun,
  addCompact,
  addRecall,
  addUndo,
  addChanges,
  addShow,
  addBlame,
  addReview,
  addPurge,
  addConfig,
  addTrust,
  addGain,
  addSelf,
  addLearn,
  addDiscover,
  addDoctor,
  addCompletions,
  addInbox,
  addRewrite,
];

function createProgram(): Command {
  const program = new Command("rtk")
    .description(`${description}.`)
    .usage("<command> | <program> [args...]")
    .version(`rtk ${version}`)
    .enablePositionalOptions()
    .addHelpText("after", "\nExamples:\n  rtk init\n  rtk git status");
  for (const flags of ["-v, --verbose", "-u, --ultra-compact", "--skip-env"])
    program.addOption(new Option(flags).hideHelp());
  program.option("--exec-path", "print where the executable is").on("option:exec-path", () => {
    console.log(process.execPath);
    process.exit();
  });
  for (const add of SUBCOMMANDS) add(program);
  program.command("version", { hidden: true }).action(() => console.log(program.version()));
  return program;
}

export async function runCommandLine(args: readonly string[]): Promise<void> {
  try {
    await createProgram().parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    console.error(`rtk: ${error.message}`);
    process.exitCode = 1;
  }
}

/** commander's "(Did you mean ...?)" line for a word that is no subcommand; empty if none is like it. */
export async function suggestionFor(word: string): Promise<string> {
  const quiet = createProgram()
    .exitOverride()
    .configureOutput({ writeErr: () => {} });
  const message = await quiet.parseAsync([word], { from: "user" }).then(() => "", messageOf);
  return /\n\(Did you mean.*/.exec(message)?.[0] ?? "";
}
