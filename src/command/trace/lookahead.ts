import type { FilePlace, Invocation, Surroundings } from "../line.ts";
import type { Scope } from "./scope.ts";

/** Shell code that a command goes on to run, and that is not among its words. */
export interface Script {
  code: string;
  /** Where the code starts. Undefined if it stands where its command does. */
  origin: FilePlace | undefined;
  folder: string;
  parameters: string[];
  /** Exported to it. */
  variables?: Record<string, string>;
  isSourced?: boolean;
}

/** What lets the tracer see behind a command. Only the guard gives it one. */
export interface Lookahead {
  surroundingsOf(
    invocation: Invocation,
    scope: Scope,
    place: Pick<Surroundings, "isInScript" | "origin">,
  ): Surroundings;
  scriptsOf(invocation: Invocation): Script[];
  /** Where code stands that a shell got through a pipe or a substitution. */
  originOf(code: string): FilePlace | undefined;
  /** What a command prints, if more is known than `assumed`. */
  outputOf(invocation: Invocation, assumed: string): string;
  /** Paths are absolute. */
  contentOf(path: string): string;
  noteWrite(path: string, text: string, appends: boolean): void;
}
