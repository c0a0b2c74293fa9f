import { gitArguments } from "./git.ts";

/** A program and its arguments. `program` has no folder. */
export interface Call {
  program: string;
  args: string[];
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const toCall = (argv: readonly string[]): Call => ({ program: baseName(argv[0] ?? ""), args: argv.slice(1) });

const HAS_SUBCOMMANDS = "git gh npm pnpm yarn bun cargo go pip uv docker kubectl dotnet mvn gradle apt apt-get".split(
  " ",
);
/** Only these count as part of a name. Any other word could be the user's own, such as a script's name. */
const SUBCOMMANDS = (
  "status log diff show push pull fetch clone commit merge rebase stash branch checkout switch add blame grep " +
  "test run build check clippy vet lint install ci update sync logs compose get describe ps pr issue"
).split(" ");

/** What statistics call a command: `git status`, `pytest`. */
export function commandName({ program, args }: Call): string {
  const [subcommand = ""] = program === "git" ? gitArguments(args) : args;
  return HAS_SUBCOMMANDS.includes(program) && SUBCOMMANDS.includes(subcommand) ? `${program} ${subcommand}` : program;
}
