import { type Command, callOf } from "../command/line.ts";
import { readLine } from "../command/read.ts";
import { isRelay } from "../compact/commands/kinds.ts";
import type { Config } from "../config/config.ts";
import { coverageOfLine } from "./coverage.ts";
import type { ShellCode } from "./sourced.ts";
import { showsFunctions } from "./visible.ts";

const FUNCTION_NAME = /^[\w./][\w./+-]*$/;
/** A function finds these out for itself, from its descriptors and its arguments. */
const SEEN_AT_RUN_TIME = /^skip\.(not-for-the-model|no-rule|destructive)$/;

export interface ShellFunctions {
  /** The names that get a function. */
  wrapped: string[];
  /** Those among them that only ever show a log which the line has just written. */
  showingLogs: string[];
  /** Every name that the line calls. Only the shell knows which of them are the user's functions. */
  called: string[];
  timed: boolean;
}

/** The `shell` route: the functions that do for one line what the `rewrite` route would do; undefined for none. */
export function functionsFor(code: ShellCode, config: Config): ShellFunctions | undefined {
  if (code.line.problem || showsFunctions(code)) return undefined;
  const wrapped = new Set<string>();
  const unsafe = new Set<string>();
  const showingOther = new Set<string>();
  for (const [command, coverage] of coverageOfLine(code, config)) {
    const { covered, rule } = coverage;
    if (command.reachesModel && !(covered && coverage.showsLog)) showingOther.add(nameOf(command));
    if (covered) wrapped.add(nameOf(command));
    // A function cannot tell `pytest | tail` from `cat file | tail`, so one use that must stay exact rules it out.
    else if (!SEEN_AT_RUN_TIME.test(rule) || (command.reachesModel && isRelay(callOf(command))))
      unsafe.add(nameOf(command));
  }
  const names = [...wrapped].filter((name) => FUNCTION_NAME.test(name) && !unsafe.has(name));
  if (names.length === 0) return undefined;
  const called = new Set(code.commands.map(nameOf));
  return {
    wrapped: names,
    showingLogs: names.filter((name) => !showingOther.has(name)),
    called: [...called].filter((name) => FUNCTION_NAME.test(name)),
    timed: code.commands.some(({ pipeline }) => pipeline?.timed),
  };
}

/** The model's own command, out of all that the agent gave its shell: an agent puts it in a final `eval`. */
export function modelsCommand(shellLine: string): string {
  const evals = readLine(shellLine).commands.filter(({ words }) => words[0]?.text === "eval");
  const [, code, more] = evals.at(-1)?.words ?? [];
  return code?.literal && !more ? code.value : shellLine;
}

const nameOf = ({ words }: Command): string => words[0]?.value ?? "";
