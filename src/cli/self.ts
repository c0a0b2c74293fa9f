import { type Command, Option } from "commander";

export function addSelf(program: Command): void {
  program
    .command("self")
    .description("let an agent in tmux send a command to its own prompt (rtk init --with self)")
    .argument("[command]", "one line from the allow-list; by default only the agent's compaction command")
    .addOption(new Option("--worker").hideHelp())
    .addHelpText("after", "\nExamples:\n  rtk self '/compress'\n  rtk self '/compact'")
    .action(async (text: string | undefined, { worker }: { worker?: boolean }, command: Command) => {
      if (worker) return (await import("../features/self/worker.ts")).runWorker();
      if (text === undefined) return command.error("error: missing required argument 'command'");
      return (await import("../features/self/send.ts")).sendToSelf(text);
    });
}
