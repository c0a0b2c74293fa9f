/** One word of a command. Offsets count UTF-16 units of the parsed text. */
export interface Word {
  /** As typed. */
  text: string;
  /** Without its quotes. Expansions and globs stay as typed. */
  value: string;
  /** The shell expands nothing here, so `value` is exactly what the program receives. */
  literal: boolean;
  start: number;
  end: number;
}

/** A simple command, with what the syntax around it says about where it runs and where its output goes. */
export interface Command {
  /** Its span, prefix and redirections included. */
  start: number;
  end: number;
  words: Word[];
  /** Names in its `VAR=x` prefix. */
  assigned: string[];
  /** The words of that prefix. */
  prefix: Word[];
  /** A redirection or heredoc of its own feeds it. */
  redirectsInput: boolean;
  /** Where its pipeline starts, whether with a `!`, and the operator before it. None for a `coproc`. */
  pipeline: { start: number; negated: boolean; after: "&&" | "||" | undefined } | undefined;
  /** Both of its output streams end at the agent (or stderr at /dev/null): no pipe, file or substitution. */
  reachesModel: boolean;
  /** The earlier stages of its pipeline. A stage that is not a simple command is undefined. */
  upstream: (Command | undefined)[];
  background: boolean;
  /** Inside a substitution or a function's body. Offsets inside backticks may not index the parsed text. */
  nested: boolean;
}

export interface Script {
  /** In the order they start to run. */
  commands: Command[];
  /** Functions and aliases that the script defines. */
  defined: Set<string>;
  /** Variables that it sets, exports or unsets for the commands that follow. */
  variables: Set<string>;
}

export type ParseProblem = "syntax" | "too-long" | "too-deep";

export const valuesOf = (command: Command): string[] => command.words.map((word) => word.value);
