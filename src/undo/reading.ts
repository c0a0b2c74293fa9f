import { effectOf, onlyReads } from "../command/effects.ts";
import { argvOf } from "../command/launchers.ts";
import type { Invocation, Line } from "../command/line.ts";

const SYSTEM_PROGRAM = /^((\/usr)?\/bin\/)?[^/]*$/;
const HARMLESS_FILE = /^\/dev\/(null|std(out|err)|tty|fd\/\d)$/;

/** Whether a line may change a file. Any program that is not known only to read may. */
export const mayWrite = (line: Line): boolean => line.problem !== undefined || writersOf(line).length > 0;

export function writersOf(line: Line): Invocation[] {
  const parents = new Set(line.invocations.map(({ parent }) => parent));
  // What these start is listed too, and judged by itself.
  const onlyStarts = (invocation: Invocation): boolean =>
    parents.has(invocation) && (invocation.program === "rtk" || isXargs(invocation));
  const pathIsSet = line.variables.has("PATH");
  return line.invocations.filter(
    (invocation) => pathIsSet || redirects(invocation) || !(onlyStarts(invocation) || isReader(invocation)),
  );
}

const redirects = ({ writes }: Invocation): boolean => writes.some((path) => !HARMLESS_FILE.test(path));

const isXargs = (invocation: Invocation | undefined): boolean => !!invocation && effectOf(invocation).kind === "xargs";

function isReader(invocation: Invocation): boolean {
  const { launchers, command, assignments } = invocation;
  const [name] = argvOf(invocation);
  if (name === undefined) return true;
  const setsPath = command?.assigned.includes("PATH") || assignments.some((text) => text.startsWith("PATH="));
  const plainlyStarted = launchers.every(({ kind }) => kind === "wrapper" || kind === "builtin");
  return !setsPath && plainlyStarted && SYSTEM_PROGRAM.test(name) && onlyReads(invocation, isXargs(invocation.parent));
}
