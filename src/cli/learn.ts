import { type Command, InvalidArgumentError, Option } from "commander";
import { agentNamed } from "../../protocols/agents.ts";
import type { ProposeOptions } from "../features/memory/propose.ts";
import { requireFeature } from "../features/switches.ts";
import { projectRoot } from "../system/project.ts";

interface Options extends ProposeOptions {
  show?: boolean;
  accept?: string[];
  forget?: string[];
}

export function addLearn(program: Command): void {
  const alone = (flags: string, help: string, ...others: string[]): Option =>
    new Option(flags, help).conflicts([...others, "distill"]);
  program
    .command("learn")
    .description("propose notes from commands that failed and were then corrected (rtk init --with memory)")
    .option("--days <n>", "read the transcripts of this many days", parseDays, 30)
    .option("--distill", "have an agent draft the notes; this sends the commands to its model")
    .addOption(new Option("--agent <name>", "the agent that drafts them").implies({ distill: true }))
    .addOption(alone("--accept <id...>", "load these proposals at the start of each session in this project", "forget"))
    .addOption(alone("--forget <id...>", "drop these notes or proposals for good"))
    .addOption(alone("--show", "print the accepted notes and the checkpoint", "accept", "forget"))
    .option("--dry-run", "print the plan; run and store nothing")
    .addHelpText("after", "\nExamples:\n  rtk learn\n  rtk learn --accept 3fa9c1\n  rtk learn --distill --dry-run")
    .action(learn);
}

async function learn(options: Options): Promise<void> {
  requireFeature("memory");
  if (options.agent) agentNamed(options.agent);
  const project = projectRoot(process.cwd());
  const { decide, show } = await import("../features/memory/review.ts");
  if (options.show) show(project);
  else if (options.accept) decide(project, options.accept, "accepted", options.dryRun);
  else if (options.forget) decide(project, options.forget, "forgotten", options.dryRun);
  else await (await import("../features/memory/propose.ts")).propose(project, options);
}

function parseDays(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}
