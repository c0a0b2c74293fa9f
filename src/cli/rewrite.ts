import type { Command } from "commander";
import { stopsCommand } from "../../protocols/decision.ts";
import { decideHere } from "./explain.ts";

export function addRewrite(program: Command): void {
  program
    .command("rewrite")
    .helpGroup("Commands kept from the Rust rtk:")
    .description("print a command as the hook would rewrite it; status 1 if it stays as it is, 2 if the guard stops it")
    .argument("<command...>", "a shell line")
    .passThroughOptions()
    .addHelpText("after", "\nExample:\n  rtk rewrite 'git status && npm test'")
    .action(rewrite);
}

async function rewrite(words: string[]): Promise<void> {
  const decision = await decideHere(words.join(" "), "claude");
  if (decision.action === "rewrite") console.log(decision.command);
  if (stopsCommand(decision)) console.error(decision.reason);
  process.exitCode = { rewrite: 0, pass: 1, ask: 2, deny: 2 }[decision.action];
}
