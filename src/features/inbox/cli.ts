import { type Command, Option } from "commander";

/** Only the help is loaded with the other commands; the database comes when one of these runs. */
export function addInbox(program: Command): void {
  program
    .command("bg")
    .description("run a command detached; its exit status and compact output go to the inbox")
    .usage("-- <program> [args...] | --list | --stop <id>")
    .argument("[program...]")
    .addOption(new Option("--list", "list this project's jobs").conflicts("stop"))
    .option("--stop <id>", "end a job")
    .option("--judge", "do nothing and fail; the hook uses it to show the agent a command without running it")
    .addHelpText("after", "\nExamples:\n  rtk bg -- npm test\n  rtk bg -- sh -c 'make && make check'")
    .action(async (argv, options) => (await import("./bg.ts")).bg(argv, options));
  program
    .command("send")
    .description("leave a message for the agent in this project; it arrives at the end of a turn")
    .argument("[text...]", "the message, or - to read it from stdin")
    .option("--to <id>", "the conversation, by the start of its id")
    .addOption(new Option("--list", "list this project's conversations and what waits for them").conflicts("to"))
    .addHelpText("after", "\nExample:\n  rtk send 'staging is back up'")
    .action(async (words, options) => (await import("./send.ts")).send(words, options));
  program
    .command("inbox-worker", { hidden: true })
    .argument("<name>")
    .argument("[program...]")
    .action(async (name, argv) => (await import("./run-worker.ts")).runWorker(name, argv));
}
