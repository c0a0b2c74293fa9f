import { resolve } from "node:path";
import { actionsOf } from "../command/effects/find.ts";
import { effectOf } from "../command/effects.ts";
import { type LaunchedCall, readArgv } from "../command/launchers.ts";
import type { Command, Invocation, Line } from "../command/line.ts";
import { isKnown, plain } from "../command/marks.ts";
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

function mayDelete(invocation: Invocation, folder: string): boolean {
  const { program, args, cwd } = invocation;
  if (program === "git") return folder === cwd && args.includes("worktree") && args.includes("remove");
  return targetsOf(invocation)
    .map(plain)
    .some((target) =>
      isKnown(folder) && isKnown(cwd)
        ? matchesWildcards(`${resolve(cwd, target).replace(/\?|\[[^[\]]*\]/g, "*")}/*`, `${folder}/`)
        : folder === cwd && (!isKnown(target) || target.includes("..")),
    );
}

function targetsOf(call: LaunchedCall): readonly string[] {
  const effect = effectOf(call);
  if (effect.kind === "remove") return effect.paths;
  if (effect.kind !== "find") return [];
  const deletes = actionsOf(effect).some(
    ({ does, command }) => does === "delete" || effectOf(readArgv(command)).kind === "remove",
  );
  // find never deletes `.` itself.
  return deletes ? effect.roots.filter((root) => root !== ".") : [];
}
