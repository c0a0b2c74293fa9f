import { Command } from "commander";
import { version } from "../../package.json";
import { UserError } from "../system/errors.ts";
import { addCompact } from "./compact.ts";
import { addConfig } from "./config.ts";
import { addExplain } from "./explain.ts";
import { addHook } from "./hook.ts";
import { addInit } from "./init.ts";
import { addRecall } from "./recall.ts";
import { addRun } from "./run.ts";
import { addTrust } from "./trust.ts";

const SUBCOMMANDS: readonly ((program: Command) => void)[] = [
  addInit,
  addHook,
  addExplain,
  addRun,
  addCompact,
  addRecall,
  addConfig,
  addTrust,
];

export async function runCommandLine(args: readonly string[]): Promise<void> {
  const program = new Command("rtk")
    .description("A hook for coding agents: shell output in fewer tokens, with nothing needed lost.")
    .usage("<command> | <program> [args...]")
    .version(version)
    .addHelpText("after", "\nExamples:\n  rtk init\n  rtk git status");
  for (const add of SUBCOMMANDS) add(program);
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    console.error(`rtk: ${error.message}`);
    process.exitCode = 1;
  }
}
