import { type Command, callOf } from "../command/line.ts";
import type { ShellCode } from "./sourced.ts";

// Where a wrapped program could be told from a bare one, it is not wrapped.

/** Builtins, each with the arguments that make it matter. */
type Builtins = ReadonlyMap<string, RegExp>;

const ALWAYS = /(?:)/;

const SHOW_ANY_WRAPPING: Builtins = new Map([
  // An empty action ignores a signal, which rtk's runtime does not hand down for all of them.
  ["trap", /^(-- )? |\b(Z?ERR|DEBUG|RETURN)\b/i],
  // These print commands, as the traps above count them.
  ["set", /(^| )-\w*[xv]|\b(xtrace|verbose)\b/],
  ["setopt", /x_?trace|verbose/i],
  // rtk's runtime raises some limits, and cannot start under others.
  ["ulimit", /^(?!-c \w+$)/],
  ["limit", /^(?!coredumpsize \w+$)/],
  // rtk finds programs by the PATH alone.
  ["unset", /\bPATH\b/],
  ["hash", /-p|=/],
]);
const SHELL_HOOK = /^(command_not_found_handler?|TRAP(Z?ERR|DEBUG))$/;

const SHOW_FUNCTIONS: Builtins = new Map([
  ...["type", "which", "whence", "where", "functions", "unfunction", "compgen"].map((name) => [name, ALWAYS] as const),
  ...["declare", "typeset", "export", "readonly", "unset"].map((name) => [name, /^-\w*f/i] as const),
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
