import type { LaunchedCall } from "./launchers.ts";
import { readArgv } from "./launchers.ts";

/** Offsets count UTF-16 units of the line. */
export interface Span {
  start: number;
  end: number;
}

/** One word of a command. */
export interface Word extends Span {
  /** As typed. */
  text: string;
  /** Without its quotes. Expansions and globs stay as typed. */
  value: string;
  /** The shell expands nothing here, so `value` is exactly what the program receives. */
  literal: boolean;
}

/** A simple command as it is written, and where its output goes. Its span includes its prefix and redirections. */
export interface Command extends Span {
  words: Word[];
  /** Names in its `VAR=x` prefix. */
  assigned: string[];
  /** The words of that prefix. */
  prefix: Word[];
  /** Where its pipeline starts, whether with a `!` or `time`, and the operator before it. None for a `coproc`. */
  pipeline: { start: number; negated: boolean; timed: boolean; after: "&&" | "||" | undefined } | undefined;
  /** Both of its output streams end at the agent (or stderr at /dev/null): no pipe, file or substitution. */
  reachesModel: boolean;
  /** The earlier stages of its pipeline. A stage that is not a simple command is undefined. */
  upstream: (Command | undefined)[];
  background: boolean;
  /** Inside a substitution or a function's body. Offsets inside backticks may not index the parsed text. */
  nested: boolean;
  /** What it starts: several in a loop, and none if it calls a function or never runs. */
  invocations: Invocation[];
}

/** One start of a program, with its words expanded as far as is known. A redirection alone has no program. */
export interface Invocation extends LaunchedCall {
  /** Undefined for the redirection of a loop or a group. */
  command: Command | undefined;
  /** Absolute, or with `UNKNOWN` in it. */
  cwd: string;
  /** Where each of `words` stands in the line. Undefined for one that is not there as one word of its own. */
  spans: (Span | undefined)[];
  /** The files that its redirections write to. */
  writes: string[];
  /** What it reads from a pipe, a heredoc or a string, as far as is known. */
  input: string;
  /** The program whose output that is. */
  fedBy: Invocation | undefined;
  /** The `bash -c`, `eval`, `xargs`, `find`, `ssh` or `rtk` that starts it. */
  parent: Invocation | undefined;
  /** It runs in a container or on another machine. */
  remote: boolean;
  /** Only in a line that was read together with its scripts. */
  surroundings?: Surroundings;
}

/** A place in a file. The path is absolute, and lines count from 1. */
export interface FilePlace {
  file: string;
  line: number;
}

export interface OpenedFile {
  path: string;
  text: string;
}

/** What a program finds at the moment when it starts. */
export interface Surroundings {
  /** Its command is not in the line's own shell code. */
  isInScript: boolean;
  /** Where its command stands, if in a file. */
  origin: FilePlace | undefined;
  /** As `cwd`, but also in a container or on another machine. */
  folder: string;
  variable(name: string): string | undefined;
  /** The small text files that a word names, with what the line has written to them by then. */
  open(word: string): OpenedFile[];
}

/** The place of an offset in a text that starts at `start`. */
export const originAt = (start: FilePlace, text: string, offset: number): FilePlace => ({
  file: start.file,
  // Counted only if asked for, since every command of a script has an origin.
  get line() {
    return start.line + text.slice(0, offset).split("\n").length - 1;
  },
});

/** The commands that start this one, nearest first. */
export const parentsOf = ({ parent }: Invocation): Invocation[] => (parent ? [parent, ...parentsOf(parent)] : []);

/** A command and the stages before it in its pipeline, first stage first. */
export function stagesUpTo(last: Invocation): Invocation[] {
  const stages: Invocation[] = [];
  for (let stage: Invocation | undefined = last; stage; stage = stage.fedBy) stages.push(stage);
  return stages.reverse();
}

/** A shell line, read once for the guard, undo and compaction. */
export interface Line {
  text: string;
  /** Those typed in the line itself, in the order they start to run. */
  commands: Command[];
  /** All that it may run, in order. Every branch counts. */
  invocations: Invocation[];
  /** Functions and aliases that it defines. */
  defined: Set<string>;
  /** Variables that it sets, exports or unsets for the commands that follow. */
  variables: Set<string>;
  /** An unquoted variable was taken as empty, and so left no word. */
  losesWord?: boolean;
  /** Why it must not be changed. What could be read is still listed. */
  problem: LineProblem | undefined;
}

export type LineProblem = "syntax" | "powershell" | "too-long" | "too-deep";

/** Reading stopped early, so the line may run more than is listed. */
export const isCutShort = ({ problem }: Line): boolean => problem === "too-long" || problem === "too-deep";

/** What a command starts first, or else what its words say. */
export const callOf = (command: Command): LaunchedCall => command.invocations[0] ?? readArgv(valuesOf(command));

export const valuesOf = (command: Command): string[] => command.words.map((word) => word.value);
