import { indicesFrom, RUST_SUBCOMMANDS } from "./rust-subcommands.ts";

/** rtk's own subcommands. Any other first word is a program to run. */
const SUBCOMMANDS = new Set([
  "allow",
  "bg",
  "blame",
  "changes",
  "compact",
  "completions",
  "config",
  "discover",
  "doctor",
  "explain",
  "gain",
  "help",
  "hook",
  "inbox-worker",
  "init",
  "learn",
  "proxy",
  "purge",
  "recall",
  "redo",
  "review",
  "rewrite",
  "run",
  "save",
  "self",
  "send",
  "shell-filter",
  "shell-functions",
  "show",
  "status",
  "trust",
  "undo",
  "uninstall",
  "version",
]);

/** The Rust rtk's global flags. They are accepted, and change nothing. */
const GLOBAL_FLAG = /^(-[uv]+|--(verbose|ultra-compact|skip-env))$/;

/** A program's argv: the words of `lead`, then those of rtk's arguments that stand at the indices in `kept`. */
export interface WrappedProgram {
  lead: string[];
  kept: number[];
  compact: boolean;
  /** The rule to compact by, where the argv would not tell. */
  rule?: string | undefined;
  /** A program that no rule covers is left alone, and not filtered by its content. The `shell` route asks for this. */
  onlyIfCovered?: boolean;
}

/** The options by which a route tells `rtk run` how to choose a rule. */
const CHOICES = new Map<string, Partial<WrappedProgram>>([
  ["--if-covered", { onlyIfCovered: true }],
  ["--by-content", { rule: "any.by-content" }],
]);

/** The program that `rtk` runs when given these arguments; undefined if they ask for something of rtk's own. */
export function wrappedProgram(args: readonly string[]): WrappedProgram | undefined {
  const start = args.findIndex((arg) => !GLOBAL_FLAG.test(arg));
  const [first = "-", second = ""] = start === -1 ? [] : args.slice(start);
  const translated = RUST_SUBCOMMANDS.get(first);
  if (translated) return second === "--help" || second === "-h" ? undefined : translated.translate(args, start + 1);
  if (first !== "run" && first !== "proxy") {
    return first.startsWith("-") || SUBCOMMANDS.has(first)
      ? undefined
      : { lead: [], kept: indicesFrom(args, start), compact: true };
  }
  const choice = first === "run" ? CHOICES.get(second) : undefined;
  if (choice && args[start + 2] === "--" && args.length > start + 3)
    return { lead: [], kept: indicesFrom(args, start + 3), compact: true, ...choice };
  const kept = indicesFrom(args, start + (second === "--" ? 2 : 1));
  const isOption = second !== "--" && second.startsWith("-");
  return kept.length === 0 || isOption ? undefined : { lead: [], kept, compact: first === "run" };
}

/** Whether rtk's arguments ask for a job. The program then stands third. */
export const startsJob = (args: readonly string[]): boolean => args[0] === "bg" && args[1] === "--" && args.length > 2;

/** The wrapped program's argv, from rtk's arguments in any representation. */
export function programWords<T>({ lead, kept }: WrappedProgram, args: readonly T[], toWord: (text: string) => T): T[] {
  return [...lead.map(toWord), ...kept.flatMap((index) => args.slice(index, index + 1))];
}
