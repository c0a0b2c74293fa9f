import type { Command } from "commander";
import { agentNamed } from "../../protocols/agents.ts";
import type { Decision } from "../../protocols/decision.ts";
import { loadConfig, withoutFault } from "../config/load.ts";
import { beforeCommand, readAgentsLine } from "../routes/before-command.ts";

export function addExplain(program: Command): void {
  program
    .command("explain")
    .description("show what the hook would do with a command in this folder, and by which rule; nothing is run")
    .argument("<command>", "a shell line, quoted as one argument")
    .option("--agent <name>", "whose permission rules to read", "claude")
    .addHelpText("after", "\nExample:\n  rtk explain 'cd api && pytest 2>&1 | tail -50'")
    .action(explain);
}

/** The hook's decision for a command typed in the current folder. */
export async function decideHere(command: string, agent: string): Promise<Decision> {
  const cwd = process.cwd();
  const context = {
    agent,
    protocol: await agentNamed(agent).protocol(),
    cwd,
    config: withoutFault(await loadConfig(cwd)),
  };
  return beforeCommand(readAgentsLine(command, context), { sessionId: undefined, isTrial: true }, context);
}

async function explain(command: string, { agent }: { agent: string }): Promise<void> {
  const decision = await decideHere(command, agent);
  console.log(`${decision.action}: ${decision.action === "rewrite" ? decision.command : decision.reason}`);
  if (decision.action !== "deny" && decision.notice) console.log(decision.notice.replace(/^/gm, "notice: "));
  const width = Math.max(...decision.rulings.map(({ rule }) => rule.length));
  for (const ruling of decision.rulings)
    console.log(`  ${ruling.rule.padEnd(width)}  ${ruling.command.split("\n")[0]}`);
}
