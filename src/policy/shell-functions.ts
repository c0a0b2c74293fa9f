import type { Command, Line } from "../command/line.ts";
import { valuesOf } from "../command/line.ts";
import { readLine } from "../command/read.ts";
import { coveredPrograms } from "../compact/commands/match.ts";
import type { Config } from "../config/config.ts";
import { coverageOf, isRelayStage } from "./coverage.ts";

export const FUNCTION_NAME = /^[\w./][\w./+-]*$/;

/**
 * The `shell` route: the names to define as functions for one run of the agent's shell. `shellLine` is all that the
 * shell was given; an agent puts the model's command in a final `eval`. Where that cannot be seen, every covered
 * program that `isInstalled` gets a function.
 */
export function namesToWrap(shellLine: string, config: Config, isInstalled: (name: string) => boolean): string[] {
  const { script, complete } = modelScript(shellLine);
  if (!script || script.variables.has("RTK_DISABLED") || script.commands.some(wouldNoticeFunctions)) return [];
  const names = new Set(complete ? [] : coveredPrograms().filter(isInstalled));
  const unsafe = new Set<string>();
  for (const command of script.commands) {
    const name = command.words[0]?.value ?? "";
    const { covered, rule } = coverageOf(command, script, config);
    if (covered) names.add(name);
    // A function cannot tell `pytest | tail` from `cat file | tail`, so one use that must stay exact rules it out.
    else if (rule === "skip.environment" || (command.reachesModel && isRelayStage(command))) unsafe.add(name);
  }
  return [...names].filter((name) => FUNCTION_NAME.test(name) && !unsafe.has(name));
}

/** The model's own command if it can be found in the shell's line (`complete`), else the line itself. */
export function modelScript(shellLine: string): { script: Line | undefined; complete: boolean } {
  const outer = readLine(shellLine);
  if (outer.problem) return { script: undefined, complete: false };
  const [, code, more] = outer.commands.findLast(({ words }) => words[0]?.text === "eval")?.words ?? [];
  if (!code?.literal || more) return { script: outer, complete: false };
  const inner = readLine(code.value);
  return { script: inner.problem ? undefined : inner, complete: true };
}

/** `$!` would be a subshell and not the job, `command -v` would print no path, and `set -x` would trace rtk. */
export function wouldNoticeFunctions(command: Command): boolean {
  const [name = "", option = ""] = valuesOf(command);
  if (command.background || ["type", "which", "whence", "where", "hash"].includes(name)) return true;
  return (name === "command" && /^-\w*v/i.test(option)) || (name === "set" && /^-\w*x/.test(option));
}
