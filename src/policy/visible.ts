import { resolve } from "node:path";
import { type Command, callOf, type Invocation, type Line } from "../command/line.ts";
import { isKnown } from "../command/marks.ts";
import { isWithin } from "../system/folders.ts";
import type { ShellCode } from "./sourced.ts";

// Where a wrapped program could be told from a bare one, it is not wrapped.

/** Builtins, each with the arguments that make it matter. */
type Builtins = ReadonlyMap<string, RegExp>;

const ALWAYS = /(?:)/;

const SHOW_ANY_WRAPPING: Builtins = new Map([
  // These print or count commands.
  ["trap", /\b(Z?ERR|DEBUG|RETURN)\b/i],
  ["set", /(^| )-\w*[xv]|\b(xtrace|verbose)\b/],
  ["setopt", /x_?trace|verbose/i],
  // rtk's runtime raises some limits, and cannot start under others.
  ["ulimit", /^(?!-c \w+$)/],
  // rtk finds programs by the PATH alone.
  ["hash", /-p|=/],
]);
const SHELL_HOOK = /^(command_not_found_handler?|TRAP(Z?ERR|DEBUG))$/;

const SHOW_FUNCTIONS: Builtins = new Map([
  ...["type", "which", "whence", "where", "functions", "compgen"].map((name) => [name, ALWAYS] as const),
  ...["declare", "typeset"].map((name) => [name, /^-\w*f/i] as const),
  ["command", /^-\w*v/i],
  ["hash", /^(?!-r$)/],
  ["set", /^$/],
]);
/** The functions keep the agent's streams in descriptors 8 and 9. */
const USES_DESCRIPTOR = /(?<![\w.-])[89][<>]|(&|\/fd\/)[89]\b/;

function isAmong(builtins: Builtins, command: Command): boolean {
  const { program, args } = callOf(command);
  return builtins.get(program)?.test(args.join(" ")) ?? false;
}

export const showsWrapping = ({ line, commands }: ShellCode): boolean =>
  commands.some((command) => isAmong(SHOW_ANY_WRAPPING, command)) ||
  [...line.defined].some((name) => SHELL_HOOK.test(name));

/** For a function, `$!` would be a subshell and not the job, and `command -v` would print no path. */
export const showsFunctions = ({ line, commands, firstUnread }: ShellCode): boolean =>
  firstUnread !== undefined ||
  USES_DESCRIPTOR.test(line.text) ||
  commands.some((command) => command.background || isAmong(SHOW_FUNCTIONS, command));

/** The commands that may start in a deleted folder, where rtk's runtime cannot. */
export function inDeletedFolder({ invocations }: Line): Set<Command | undefined> {
  const found = new Set<Command | undefined>();
  let deleted: string | undefined;
  for (const invocation of invocations) {
    if (deleted !== undefined && invocation.cwd === deleted) found.add(invocation.command);
    if (invocation.program === "cd" && invocation.args.some((arg) => arg.startsWith("/"))) deleted = undefined;
    else if (mayDeleteOwnFolder(invocation)) deleted = invocation.cwd;
  }
  return found;
}

function mayDeleteOwnFolder({ program, args, cwd }: Invocation): boolean {
  if (program === "git") return args.includes("worktree") && args.includes("remove");
  if (program !== "rm" && program !== "rmdir") return false;
  return args.some((arg) => (isKnown(cwd) ? isWithin(cwd, resolve(cwd, arg)) : !isKnown(arg) || arg.includes("..")));
}
