import { resolve } from "node:path";
import type { Command, Invocation, Line } from "../command/line.ts";
import { isKnown } from "../command/marks.ts";
import { matchesWildcards } from "../system/wildcards.ts";

/** Each deletion is held against this many of the latest folders that the line has stood in. */
const FOLDERS_KEPT = 8;

/** The commands that may start in a folder that the line has deleted, where rtk's runtime cannot. */
export function inDeletedFolder({ invocations }: Line): Set<Command | undefined> {
  const found = new Set<Command | undefined>();
  const deleted = new Set<string>();
  let entered: string[] = [];
  for (const invocation of invocations) {
    const { cwd, command } = invocation;
    if (deleted.has(cwd)) found.add(command);
    if (!entered.includes(cwd)) entered = [cwd, ...entered].slice(0, FOLDERS_KEPT);
    // Not only its own folder: after `(cd ..; rm -r build)` the shell is back in the one that it left.
    for (const folder of entered) if (mayDelete(invocation, folder)) deleted.add(folder);
  }
  return found;
}

function mayDelete({ program, args, cwd }: Invocation, folder: string): boolean {
  if (program === "git") return folder === cwd && args.includes("worktree") && args.includes("remove");
  return targetsOf(program, args).some((target) =>
    isKnown(folder) && isKnown(cwd)
      ? matchesWildcards(`${resolve(cwd, target).replace(/\?|\[[^[\]]*\]/g, "*")}/*`, `${folder}/`)
      : folder === cwd && (!isKnown(target) || target.includes("..")),
  );
}

function targetsOf(program: string, args: readonly string[]): readonly string[] {
  if (program === "rm" || program === "rmdir") return args;
  // find never deletes `.` itself.
  const findDeletes = program === "find" && args.some((arg) => /^(-delete|rm|rmdir)$/.test(arg));
  return findDeletes && args[0] !== "." ? args.slice(0, 1) : [];
}
