import { UNKNOWN } from "../../../command/marks.ts";
import { resolvePath } from "../../../command/trace/scope.ts";
import { isInProject, isTemporary } from "../machine.ts";
import type { Condition } from "./scene.ts";

const REMOTE_PATH = /^[\w.-]+:/;

export const takesOlderBucket: Condition = (_, { created }, args) =>
  !args.some((arg) => created.has("bucket", /^\w+:\/\/([^/]+)/.exec(arg)?.[1] ?? UNKNOWN));

export const emptiesOlderBucket: Condition = (invocation, scene, args) =>
  args.some((arg) => /^(--recursive(=true)?|-\w*[rR]\w*|\w+:\/\/.*\/\*+)$/.test(arg)) &&
  takesOlderBucket(invocation, scene, args);

/** A sync into the project is a step that undo takes back. */
export const syncsPastUndo: Condition = (invocation, scene, args) => {
  const { machine } = scene;
  const verb = args.findIndex((arg) => /^r?sync$/.test(arg));
  const [, destination] = args.slice(verb + 1).filter((arg) => !arg.startsWith("-"));
  const bucket = args.findLast((arg) => REMOTE_PATH.test(arg));
  const isDownload =
    verb !== -1 && destination !== undefined && (!bucket || args.indexOf(bucket) < args.indexOf(destination));
  if (!isDownload) return takesOlderBucket(invocation, scene, args.slice(-1));
  const path = resolvePath(invocation.cwd, destination);
  // With no bucket in sight, an empty variable may have been one, except for rclone, which also syncs two folders.
  return (!bucket && invocation.program !== "rclone") || !(isInProject(path, machine) || isTemporary(path, machine));
};
