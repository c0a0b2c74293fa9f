import { basename, dirname } from "node:path";
import { actionsOf, type Find, type FindAction, runsBesideMatch } from "../../command/effects/find.ts";
import { readArgv } from "../../command/launchers.ts";
import { type Bytes, follow, locate } from "../../system/byte-paths.ts";
import { msLeftFor } from "../../system/deadline.ts";
import { UserError } from "../../system/errors.ts";
import { type HelperResult, itemsOf, runHelper } from "../../system/helper-program.ts";
import { mayDestroy } from "../forms.ts";
import { combine, type Loss, type LossOf, type Site, uncertain } from "./loss.ts";

/** Each program used as a test doubles the number of listings. */
const MAX_GUESSES = 4;

/** `find -delete` and `find -exec`. find itself lists the matches, with every action taken out of its expression. */
export function findLoss(program: Bytes, find: Find, site: Site, lossOf: LossOf): Loss {
  const actions = actionsOf(find);
  const destructive = actions.filter(({ does, command }) => does === "delete" || mayDestroy(readArgv(command)));
  // Only running these would tell whether they are true.
  const unknowns = actions.filter(
    (action) => action.name.startsWith("-ok") || (action.isTest && !destructive.includes(action)),
  );
  const losses = destructive.map((action) => {
    const others = unknowns.filter((unknown) => unknown !== action);
    const listings = listingExpressions(find, action, others).map((words) => list(program, find, words, site.cwd));
    return actionLoss(action, [...new Set(listings.flat())], site, lossOf);
  });
  // A link would change what a test of a file's ctime or link count says.
  const testsLinks = find.expression.some(
    (part) => typeof part === "string" && /^-(c[mnt]|newerc|links|used)/.test(part),
  );
  return unknowns.length > 0 || testsLinks ? uncertain(combine(losses)) : combine(losses);
}

/** Expressions that print the paths that may reach one action: one for each way in which the unknowns may answer. */
function listingExpressions({ expression }: Find, action: FindAction, unknowns: readonly FindAction[]): Bytes[][] {
  if (unknowns.length > MAX_GUESSES) throw new UserError(`find tests with more than ${MAX_GUESSES} programs`);
  return Array.from({ length: 2 ** unknowns.length }, (_, guess) =>
    expression.flatMap((part) => {
      if (typeof part === "string") return [part];
      const fails = unknowns.includes(part) && (guess >> unknowns.indexOf(part)) & 1;
      const standIn = part === action ? "-print0" : fails ? "-false" : "-true";
      // -delete turns on -depth, which turns off -prune.
      return part.does === "delete" ? ["(", "-depth", standIn, ")"] : [standIn];
    }),
  );
}

/** The agent's shell may have another find than this one, so a line that is refused here may still delete there. */
function list(program: Bytes, { options, roots }: Find, expression: readonly Bytes[], cwd: Bytes): Bytes[] {
  const run = (starts: readonly Bytes[]): HelperResult =>
    runHelper([program, ...options, ...starts, ...expression], { cwd, timeoutMs: msLeftFor("naming") });
  const { ok, output, error } = run(roots);
  // find also fails over a folder that is missing or closed, where it deletes nothing either.
  if (!ok && (error === "" || !run(["/dev/null"]).ok)) {
    throw new UserError(`its matches could not be listed: ${error.split("\n")[0] || `${program} was killed`}`);
  }
  return itemsOf(output);
}

function actionLoss(action: FindAction, matches: readonly Bytes[], site: Site, lossOf: LossOf): Loss {
  const { command } = action;
  if (command.length === 0) {
    const paths = matches.flatMap((match) => (match === "." ? [] : (locate(site.cwd, match) ?? [])));
    return { files: paths.map((path) => ({ path, unlinked: true })) };
  }
  const losses = matches.map((match) => {
    const inFolder = runsBesideMatch(action);
    const cwd = (inFolder && follow(site.cwd, dirname(match))) || site.cwd;
    const argv = command.map((word) => word.split("{}").join(inFolder ? `./${basename(match)}` : match));
    return lossOf(argv, { ...site, cwd, input: () => "" });
  });
  return combine(losses);
}
