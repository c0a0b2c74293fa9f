import { hasAny, lastValue, readArguments } from "./flags.ts";
import { baseName, type Call, toCall } from "./wrappers.ts";

/** A call, and what the words before it change about where it runs. */
export interface Launch extends Call {
  /** To be entered one after the other. */
  folders: string[];
  /** As `NAME=value`. */
  assignments: string[];
}

/** Programs and shell words that run the rest of their arguments, and their options that matter here. */
const LAUNCHERS = new Map<string, readonly string[]>([
  ["env", ["chdir C=", "unset u=", "argv0 a="]],
  ["sudo", ["chdir D=", "user u=", "group g=", "prompt p=", "close-from C=", "command-timeout T="]],
  ["doas", ["user u="]],
  ["timeout", ["signal s=", "kill-after k="]],
  ["nice", ["adjustment n="]],
  ["time", ["format f=", "output o="]],
  ["command", ["describe v", "describe V"]],
  ["exec", ["name a="]],
  ["builtin", []],
  ["nohup", []],
  ["busybox", []],
]);

/** Looks through `VAR=x`, `sudo`, `env` and their like to the program that does the work. */
export function launchOf(argv: readonly string[]): Launch {
  const folders: string[] = [];
  const assignments: string[] = [];
  for (let rest = [...argv]; ; ) {
    while (/^\w+=/.test(rest[0] ?? "")) assignments.push(rest.shift() ?? "");
    const name = baseName(rest[0] ?? "");
    const options = LAUNCHERS.get(name);
    const read = options && readArguments(rest.slice(1), { options, inOrder: true });
    if (!read || hasAny(read, "describe")) return { ...toCall(rest), folders, assignments };
    folders.push(lastValue(read, "chdir") ?? ".");
    rest = read.operands.slice(name === "timeout" ? 1 : 0);
  }
}
