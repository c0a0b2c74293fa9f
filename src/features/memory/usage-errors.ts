import { maskCredentials } from "../../system/credentials.ts";
import { onlyInspects, wordsOf } from "./command-edit.ts";
import { plainLine } from "./text.ts";

/** What shells and tools say when they were called wrongly, under the reason that a note gives. */
const USAGE_ERRORS = Object.entries({
  "not installed": /command not found|^(\S*sh|env): .*: not found$|^\S*python[\d.]*: No module named/i,
  "not executable": /^\S*sh: .*permission denied/i,
  "unknown option":
    /\b(unknown|unrecognized|invalid|illegal|unexpected|no such|bad) (option|flag|switch|argument)s?\b|flag provided but not defined/i,
  "unknown command":
    /\b(unknown|unrecognized|no such) (sub)?command|is not a \w+ command|invalid choice|missing script|command ".*" not found|no rule to make target/i,
  "wrong path or folder":
    /no such file or directory|can't open file|could not (read package\.json|find `Cargo\.toml`)|no makefile found|go\.mod file not found|file or directory not found/i,
});
/** A program that refuses its arguments says so at once. Further down, such words come from the code that it ran. */
const LINES_READ = 12;
const LONGEST_LINE = 200;

/** Why a command failed, if the command itself was at fault and not the code that it ran or the file that it sought. */
export function usageErrorOf(
  command: string,
  output: string,
  exit: number | undefined,
): { reason: string; error: string } | undefined {
  if (!exit) return undefined;
  const lines = output.slice(0, 4000).split(/\r?\n/, LINES_READ);
  if (lines.some((line) => line.startsWith("Traceback"))) return undefined;
  for (const [reason, pattern] of USAGE_ERRORS) {
    const line = lines.find((each) => pattern.test(each));
    if (line === undefined) continue;
    const isExploring = reason === "wrong path or folder" && onlyInspects(wordsOf(command));
    return isExploring ? undefined : { reason, error: plainLine(maskCredentials(line)).slice(0, LONGEST_LINE) };
  }
  return undefined;
}
