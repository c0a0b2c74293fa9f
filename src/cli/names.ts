/** rtk's own subcommands. Any other first word is a program to run. */
const SUBCOMMANDS = new Set([
  "compact",
  "config",
  "explain",
  "help",
  "hook",
  "init",
  "proxy",
  "recall",
  "run",
  "shell-functions",
  "trust",
]);

export interface WrappedProgram {
  /** Where the program stands among rtk's arguments. */
  index: number;
  compact: boolean;
}

/** The program that `rtk` runs when given these arguments; undefined if they ask for something of rtk's own. */
export function wrappedProgram(args: readonly string[]): WrappedProgram | undefined {
  const [first] = args;
  const explicit = first === "run" || first === "proxy";
  const index = explicit ? (args[1] === "--" ? 2 : 1) : 0;
  const program = args[index];
  if (program === undefined || (index < 2 && program.startsWith("-"))) return undefined;
  return explicit || !SUBCOMMANDS.has(program) ? { index, compact: first !== "proxy" } : undefined;
}
