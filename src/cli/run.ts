import type { Command } from "commander";
import { RUST_SUBCOMMANDS } from "../command/rust-subcommands.ts";

/** `main.ts` runs these itself when a program is named. Here they get their help and their usage errors. */
export function addRun(program: Command): void {
  program
    .command("run")
    .description("run a program and compact its output; `rtk <program>` is short for this")
    .argument("<program...>", "the program and its arguments")
    .addHelpText("after", "\nExample:\n  rtk run -- ./check.sh --all");
  program
    .command("proxy")
    .description("run a program and leave its output untouched")
    .argument("<program...>", "the program and its arguments")
    .addHelpText("after", "\nExample:\n  rtk proxy git log -3");
  for (const [name, { description, example }] of RUST_SUBCOMMANDS) {
    program
      .command(name)
      .helpGroup("Commands kept from the Rust rtk:")
      .description(description)
      .argument("<args...>")
      .addHelpText("after", `\nExample:\n  rtk ${name} ${example}`);
  }
}
