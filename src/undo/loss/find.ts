import { basename, dirname } from "node:path";
import { execAt, FIND_EXEC } from "../../command/children.ts";
import { readArgv } from "../../command/launchers.ts";
import { type Bytes, follow, locate } from "../../system/byte-paths.ts";
import { UserError } from "../../system/errors.ts";
import { itemsOf, runHelper } from "../../system/helper-program.ts";
import { mayDestroy } from "../forms.ts";
import { combine, type Loss, type LossOf, type Site, uncertain } from "./loss.ts";

/** Every action but `-exec` and its like, of GNU find, BSD find and bfs, with the number of its arguments. */
const ACTIONS = new Map([
  ...["-delete", "-rm", "-print", "-print0", "-printx", "-ls"].map((name) => [name, 0] as const),
  ...["-printf", "-fprint", "-fprint0", "-fls"].map((name) => [name, 1] as const),
  ["-fprintf", 2],
]);
/** Each program used as a test doubles the number of listings. */
const MAX_GUESSES = 4;
/** Agents give up on a slow hook, and then run the command with no backup. */
const LONGEST_LISTING_MS = 20_000;

interface Action {
  name: string;
  command: Bytes[];
  destroys: boolean;
  /** Only running it would tell whether it is true. */
  unknown: boolean;
}
type Part = Bytes | Action;

/** `find -delete` and `find -exec`. find itself lists the matches, with every action taken out of its expression. */
export function findLoss(args: readonly Bytes[], site: Site, lossOf: LossOf): Loss {
  const parts = partsOf(args);
  const actions = parts.filter((part) => typeof part !== "string");
  const losses = actions.flatMap((action) =>
    action.destroys ? [actionLoss(action, matchesOf(action, parts, site.cwd), site, lossOf)] : [],
  );
  // A link would change what a test of a file's ctime or link count says.
  const exact =
    !actions.some(({ unknown }) => unknown) && !args.some((arg) => /^-(c[mnt]|newerc|links|used)/.test(arg));
  return exact ? combine(losses) : uncertain(combine(losses));
}

/** No action is left among the plain words, even where find would read it as an option's value. */
function partsOf(args: readonly Bytes[]): Part[] {
  const parts: Part[] = [];
  for (let at = 0; at < args.length; at++) {
    const name = args[at] ?? "";
    if (FIND_EXEC.test(name)) {
      const command = execAt(args, at);
      const destroys = mayDestroy(readArgv(command));
      at += command.length + 1;
      parts.push({ name, command, destroys, unknown: name.startsWith("-ok") || (!destroys && args[at] === ";") });
    } else if (ACTIONS.has(name)) {
      parts.push({ name, command: [], destroys: name === "-delete" || name === "-rm", unknown: false });
      at += ACTIONS.get(name) ?? 0;
    } else parts.push(name);
  }
  return parts;
}

/** The paths that may reach one action, whatever the programs in the expression would answer. */
function matchesOf(action: Action, parts: readonly Part[], cwd: Bytes): Bytes[] {
  const unknowns = parts.filter((part) => typeof part !== "string" && part.unknown && part !== action);
  if (unknowns.length > MAX_GUESSES) throw new UserError(`find tests with more than ${MAX_GUESSES} programs`);
  const matches = Array.from({ length: 2 ** unknowns.length }, (_, guess) => {
    const words = parts.flatMap((part) => {
      if (typeof part === "string") return [part];
      const fails = unknowns.includes(part) && (guess >> unknowns.indexOf(part)) & 1;
      const standIn = part === action ? "-print0" : fails ? "-false" : "-true";
      // -delete turns on -depth, which turns off -prune.
      return part.destroys && part.command.length === 0 ? ["(", "-depth", standIn, ")"] : [standIn];
    });
    return itemsOf(runHelper(["find", ...words], { cwd, timeoutMs: LONGEST_LISTING_MS }).output);
  });
  return [...new Set(matches.flat())];
}

function actionLoss({ name, command }: Action, matches: readonly Bytes[], site: Site, lossOf: LossOf): Loss {
  if (command.length === 0) {
    const paths = matches.flatMap((match) => (match === "." ? [] : (locate(site.cwd, match) ?? [])));
    return { files: paths.map((path) => ({ path, unlinked: true })) };
  }
  const losses = matches.map((match) => {
    const inFolder = name.endsWith("dir");
    const cwd = (inFolder && follow(site.cwd, dirname(match))) || site.cwd;
    const argv = command.map((word) => word.split("{}").join(inFolder ? `./${basename(match)}` : match));
    return lossOf(argv, { ...site, cwd, input: () => "" });
  });
  return combine(losses);
}
