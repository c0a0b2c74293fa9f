import { mayStart } from "../command/descendants.ts";
import { actionsOf } from "../command/effects/find.ts";
import { effectOf } from "../command/effects.ts";
import { type Arguments, hasAny, readArguments, type Syntax } from "../command/flags.ts";
import { gitArguments } from "../command/git.ts";
import type { LaunchedCall } from "../command/launchers.ts";
import { isKnown } from "../command/marks.ts";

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
  worktree: { options: ["force f"], destroys: (args) => args.operands[0] === "remove" },
} satisfies Record<string, GitForm>;

type GitSubcommand = keyof typeof GIT_FORMS;

/**
 * Whether a command is one of the forms that rtk backs up, by its words alone. It errs towards true: `rtk save` then
 * looks at the expanded arguments and the real folder.
 */
export const mayDestroy = (call: LaunchedCall): boolean => mayStart(call, isDestructive);

function isDestructive(call: LaunchedCall): boolean {
  const effect = effectOf(call);
  switch (effect.kind) {
    case "remove":
      return effect.takesFiles && call.args.length > 0;
    case "move":
    case "copy":
      return call.args.length > 0;
    case "find":
      return actionsOf(effect).some(({ does }) => does === "delete");
    default:
      return call.program === "git" && destructiveGitCall(call.args) !== undefined;
  }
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
  const destroys = !read.operands.every(isKnown) || form.destroys(read, inThisFolder ? mayExist : () => true);
  return destroys && !hasAny(read, "help", "h") ? { ...read, subcommand } : undefined;
}

/** Whether the command takes its operands from its standard input. */
export function readsNames(call: LaunchedCall): boolean {
  const effect = effectOf(call);
  return effect.kind === "xargs" && effect.listFile === undefined;
}
