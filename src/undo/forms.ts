import { type Arguments, hasAny, lastValue, readArguments, type Syntax } from "../command/flags.ts";
import { launchOf } from "../command/launch.ts";
import { parseScript } from "../command/parse.ts";
import type { Command } from "../command/script.ts";
import { type Call, gitArguments } from "../command/wrappers.ts";

/** Stands for a word that the shell has yet to expand. */
const UNKNOWN_WORD = "\0";

export const FIND_EXEC = /^-(exec|execdir|ok|okdir)$/;

export const XARGS: Syntax = {
  options: ["null 0", "arg-file a=", "delimiter d=", "replace i?", "replace I=", "max-args n=", "max-procs P="].concat(
    ["max-lines l?", "max-lines L=", "max-chars s=", "eof e?", "eof E=", "interactive p", "process-slot-var="],
    ["insert J=", "replacements R=", "replsize S="],
  ),
  inOrder: true,
};

interface GitForm extends Syntax {
  destroys(args: Arguments, mayExist: (path: string) => boolean): boolean;
}

const PATHSPECS = ["patch p", "pathspec-from-file=", "conflict="];
const FORCED = ["force f", "discard-changes", "orphan=", "track t?"];

const GIT_FORMS = {
  reset: { options: ["hard"], destroys: (args) => hasAny(args, "hard") },
  checkout: {
    options: [...FORCED, ...PATHSPECS, "create b=", "create B="],
    destroys(args, mayExist) {
      const [only, second] = args.operands;
      if (hasAny(args, "force", "patch", "pathspec-from-file")) return true;
      if (hasAny(args, "create", "orphan") || only === undefined) return false;
      // One operand is a branch, unless it is a pattern or names a file.
      return second !== undefined || args.separator === 0 || /^:|[*?[]/.test(only) || mayExist(only);
    },
  },
  switch: {
    options: [...FORCED, "create c=", "force-create C=", "conflict="],
    destroys: (args) => hasAny(args, "force", "discard-changes"),
  },
  restore: { options: [...PATHSPECS, "source s=", "staged S", "worktree W"], destroys: () => true },
  clean: {
    options: ["force f", "dry-run n", "interactive i", "exclude e="],
    destroys: (args) => !hasAny(args, "dry-run"),
  },
  stash: { options: ["message m="], destroys: ({ operands }) => ["drop", "clear"].includes(operands[0] ?? "") },
  branch: {
    options: ["delete d", "force f", "remotes r"],
    destroys: (args) => hasAny(args, "D") || (hasAny(args, "delete") && hasAny(args, "force")),
  },
  worktree: { options: ["force f"], destroys: (args) => args.operands[0] === "remove" && hasAny(args, "force") },
} satisfies Record<string, GitForm>;

export type GitSubcommand = keyof typeof GIT_FORMS;

/**
 * Whether a command is one of the forms that rtk backs up, by its words alone. It errs towards true: `rtk save` then
 * looks at the expanded arguments and the real folder.
 */
export function mayDestroy(argv: readonly string[], mayExist: (path: string) => boolean = () => true): boolean {
  const { program, args } = launchOf(argv);
  switch (program) {
    case "rm":
    case "unlink":
    case "mv":
    case "cp":
      return args.length > 0;
    case "xargs":
      return mayDestroy([...readArguments(args, XARGS).operands, UNKNOWN_WORD]);
    case "find":
      return args.some((arg, at) => arg === "-delete" || (FIND_EXEC.test(arg) && mayDestroy(execAt(args, at))));
    case "git":
      return destructiveGitCall(args, mayExist) !== undefined;
    default: {
      const script = parseScript(shellCode({ program, args }) ?? "");
      return typeof script !== "string" && script.commands.some((command) => mayDestroy(unexpandedArgv(command)));
    }
  }
}

/** The code of a `bash -c` or its like. */
export function shellCode({ program, args }: Call): string | undefined {
  if (!/^(ba|da|z|k)?sh$/.test(program)) return undefined;
  const read = readArguments(args, { options: ["option o=", "shopt O="], inOrder: true });
  return hasAny(read, "c") ? read.operands[0] : undefined;
}

/** A command's words for `mayDestroy`. An option, an assignment or a path to a program is told even if part is unknown. */
export const unexpandedArgv = ({ words }: Command): string[] =>
  words.map(({ literal, value }, at) => {
    const code = /^-\w*c$/.test(words[at - 1]?.value ?? "");
    return literal || at === 0 || code || /^(-|\w+=|\{\}$)/.test(value) ? value : UNKNOWN_WORD;
  });

/** The command of the `-exec` at `at`, without the `;` or `+` that ends it. */
export function execAt(args: readonly string[], at: number): string[] {
  const end = args.findIndex((arg, index) => index > at && (arg === ";" || (arg === "+" && args[index - 1] === "{}")));
  return args.slice(at + 1, end === -1 ? undefined : end);
}

export function destructiveGitCall(
  args: readonly string[],
  mayExist: (path: string) => boolean = () => true,
): (Arguments & { subcommand: GitSubcommand }) | undefined {
  const [name = "", ...rest] = gitArguments(args);
  if (!Object.hasOwn(GIT_FORMS, name)) return undefined;
  const subcommand = name as GitSubcommand;
  const form: GitForm = GIT_FORMS[subcommand];
  const read = readArguments(rest, form);
  const inThisFolder = rest.length === args.length - 1;
  const destroys = read.operands.includes(UNKNOWN_WORD) || form.destroys(read, inThisFolder ? mayExist : () => true);
  return destroys && !hasAny(read, "help", "h") ? { ...read, subcommand } : undefined;
}

/** Whether the command takes its operands from its standard input. */
export function readsNames(argv: readonly string[]): boolean {
  const { program, args } = launchOf(argv);
  return program === "xargs" && (lastValue(readArguments(args, XARGS), "arg-file") ?? "-") === "-";
}
