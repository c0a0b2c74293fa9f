import { Argument, type Command } from "commander";
import { filled } from "../system/template.ts";
import bash from "./completions/bash.sh" with { type: "text" };
import fish from "./completions/fish.sh" with { type: "text" };
import zsh from "./completions/zsh.sh" with { type: "text" };

const TEMPLATES = { bash, zsh, fish };

export function addCompletions(program: Command): void {
  program
    .command("completions")
    .description("print the completion script for a shell")
    .addArgument(new Argument("<shell>").choices(Object.keys(TEMPLATES)))
    .addHelpText("after", '\nExamples:\n  eval "$(rtk completions bash)"\n  rtk completions fish | source')
    .action((shell: keyof typeof TEMPLATES) => console.log(completionScript(TEMPLATES[shell], program)));
}

function completionScript(template: string, program: Command): string {
  const subcommands = program.createHelp().visibleCommands(program);
  const repeated = template.replace(/^.*@NAME@.*$/gm, (line) =>
    subcommands.map((command) => /^ */.exec(line)?.[0] + filled(line, valuesFor(command))).join("\n"),
  );
  return filled(repeated, { NAMES: subcommands.map((command) => command.name()).join(" ") });
}

function valuesFor(command: Command): Record<string, string> {
  const visible = command.createHelp().visibleOptions(command);
  const options = visible.flatMap((option) => option.long ?? []);
  const choices = command.registeredArguments.flatMap((argument) => argument.argChoices ?? []);
  return {
    NAME: command.name(),
    // The one way of quoting that zsh and fish share.
    DESCRIPTION: `'${command.description().replace(/['\\]/g, "'\\$&'")}'`,
    WORDS: [...options, ...choices].join(" "),
    OPTIONS: options.map((option) => option.replace("--", "-l ")).join(" "),
    CHOICES: choices.join(" "),
  };
}
