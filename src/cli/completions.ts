import { Argument, type Command } from "commander";
import { quote } from "../system/quote.ts";

/** A subcommand, and the words that may follow it. */
interface Entry {
  name: string;
  description: string;
  words: string[];
}

const TEMPLATES = { bash, zsh, fish };

export function addCompletions(program: Command): void {
  program
    .command("completions")
    .description("print the completion script for a shell")
    .addArgument(new Argument("<shell>").choices(Object.keys(TEMPLATES)))
    .addHelpText("after", '\nExamples:\n  eval "$(rtk completions bash)"\n  rtk completions fish | source')
    .action((shell: keyof typeof TEMPLATES) => console.log(TEMPLATES[shell](entriesOf(program))));
}

function entriesOf(program: Command): Entry[] {
  const help = program.createHelp();
  return help.visibleCommands(program).map((command) => ({
    name: command.name(),
    description: command.description(),
    words: [
      ...help.visibleOptions(command).flatMap((option) => option.long ?? []),
      ...command.registeredArguments.flatMap((argument) => argument.argChoices ?? []),
    ],
  }));
}

function bash(entries: readonly Entry[]): string {
  return `_rtk() {
  local words=
  case $COMP_CWORD:\${COMP_WORDS[1]} in
    1:*) words='${entries.map(({ name }) => name).join(" ")}' ;;
${entries.map(({ name, words }) => `    *:${name}) words='${words.join(" ")}' ;;`).join("\n")}
  esac
  COMPREPLY=($(compgen -W "$words" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _rtk rtk`;
}

function zsh(entries: readonly Entry[]): string {
  return `#compdef rtk
_rtk() {
  local -a subcommands=(${entries.map(({ name, description }) => quote(`${name}:${description}`)).join(" ")})
  case $CURRENT:$words[2] in
    2:*) _describe subcommand subcommands || _command_names -e ;;
${entries.map(({ name, words }) => `    *:${name}) compadd -- ${words.join(" ")} || _files ;;`).join("\n")}
    *) shift words; (( CURRENT-- )); _normal ;;
  esac
}
if [[ $funcstack[1] == _rtk ]]; then _rtk "$@"; else compdef _rtk rtk; fi`;
}

function fish(entries: readonly Entry[]): string {
  const lines = entries.flatMap(({ name, description, words }) => [
    `complete -c rtk -f -n __fish_use_subcommand -a ${name} -d '${description.replace(/['\\]/g, "\\$&")}'`,
    ...words.map(
      (word) =>
        `complete -c rtk -n '__fish_seen_subcommand_from ${name}' ${word.startsWith("--") ? `-l ${word.slice(2)}` : `-a ${word}`}`,
    ),
  ]);
  return lines.join("\n");
}
