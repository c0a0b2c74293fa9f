import { effectOf } from "../../../command/effects.ts";
import { hasAny, readArguments } from "../../../command/flags.ts";
import { plain, UNKNOWN } from "../../../command/marks.ts";
import { resolvePath } from "../../../command/trace/scope.ts";
import { folderEmptiedBy, protectionOf } from "../protected-folders.ts";
import { isInFreshContainer } from "./remote-files.ts";
import type { Condition } from "./scene.ts";

export const changesSystemPermissions: Condition = (invocation, { machine }) => {
  const effect = effectOf(invocation);
  if (effect.kind !== "permissions" || !effect.recursive || isInFreshContainer(invocation)) return false;
  return effect.paths.some((word) => {
    const path = resolvePath(invocation.surroundings?.folder ?? UNKNOWN, word);
    const protection = plain(word) === "" ? undefined : protectionOf(path, machine.home);
    // Giving a home back to its user is a repair.
    const isRepair = protection === "home" && effect.of === "owner" && !/^(root|0)\b/.test(effect.paths[0] ?? "");
    return protection !== undefined && !isRepair && folderEmptiedBy(path) !== machine.project;
  });
};

/** `crontab FILE` and `crontab -` replace every job, unless the line has read the present ones first. */
export const dropsCronJobs: Condition = (invocation, { created }, args) => {
  if (isInFreshContainer(invocation)) return false;
  const read = readArguments(args, { options: ["user u="] });
  const installs = !hasAny(read, ..."lenTV") && (read.operands.length > 0 || invocation.fedBy !== undefined);
  return hasAny(read, "r") || (installs && !created.has("copy", "crontab"));
};
