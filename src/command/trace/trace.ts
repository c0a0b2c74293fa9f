import { MAX_COMMAND_LENGTH } from "../parse.ts";
import { Scope, type Variables } from "./scope.ts";
import { Tracer } from "./tracer.ts";

/** A program that a line may run, or a redirection that it may open. Its words carry the marks of marks.ts. */
export interface Run {
  argv: string[];
  cwd: string;
  /** The files that its redirections write to. */
  writes: string[];
  /** Where each word of `argv` stands in the line. Undefined for one that is not there as one word of its own. */
  spans: (Span | undefined)[];
  /** The command whose output `xargs` turned into its arguments. */
  listedBy?: Run | undefined;
}

export interface Span {
  start: number;
  end: number;
}

export interface Trace {
  /** `sudo rm x` is two: the launcher, and then what it launches. */
  runs: Run[];
  /** False if the line is too long or too deep, so that it may run more. */
  complete: boolean;
}

/** Works out what a line would run, without running any of it or looking at the disk. */
export function traceLine(line: string, cwd: string, environment: Variables): Trace {
  if (line.length > MAX_COMMAND_LENGTH) return { runs: [], complete: false };
  const tracer = new Tracer(line);
  try {
    tracer.shell(line, new Scope(cwd, environment));
    return { runs: tracer.runs, complete: true };
  } catch {
    return { runs: tracer.runs, complete: false };
  }
}
