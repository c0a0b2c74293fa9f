import { baseName } from "../../../command/call.ts";
import { actionsOf, type Find } from "../../../command/effects/find.ts";
import { effectOf } from "../../../command/effects.ts";
import { gitArguments } from "../../../command/git.ts";
import type { LauncherCall } from "../../../command/launchers.ts";
import { type Invocation, parentsOf } from "../../../command/line.ts";
import { isKnown, plain, UNKNOWN } from "../../../command/marks.ts";
import { resolvePath } from "../../../command/trace/scope.ts";
import { isWithin } from "../../../system/folders.ts";
import { destructiveGitCall } from "../../../undo/forms.ts";
import { diskDenials } from "../disks.ts";
import { deletes } from "../find.ts";
import { isInProject, isTemporary } from "../machine.ts";
import type { Condition, Scene } from "./scene.ts";

/** What a build, a package manager or a running program makes again. */
const REGENERATED =
  /(^|\/)(node_modules|\.?caches?|__pycache__|\.\w+_cache|\.next|\.nuxt|\.vite|\.turbo|\.npm|\.?venv)(\/|$)|(^|\/)(dist|build|target|coverage|tmp)(\/\*)?$|^\/var\/log\/.*\.gz$|^\/(var\/)?run\/|^\/var\/lib\/apt\/lists|\.(pid|lock|sock|tmp|pyc|log|swp)(\.[\d*]+|\*)?$/;

const remoteLaunchers = (invocation: Invocation): LauncherCall[] =>
  [invocation, ...parentsOf(invocation)].flatMap(({ launchers }) => launchers.filter(({ kind }) => kind === "remote"));

/** `docker run` and its like start a container that holds only its image and its mounts. */
const starterOf = (invocation: Invocation): LauncherCall | undefined =>
  remoteLaunchers(invocation).find(
    ({ program, args }) =>
      args.find((arg) => arg === "run" || arg === "exec") === "run" &&
      !program.endsWith("compose") &&
      !args.includes("compose"),
  );

export const isInFreshContainer = (invocation: Invocation): boolean => starterOf(invocation) !== undefined;

/** Whether a command on another machine or in a running container deletes what may not come back. */
export const deletesRemotely: Condition = (invocation, scene) => {
  if (!invocation.remote) return false;
  const folder = invocation.surroundings?.folder ?? UNKNOWN;
  const starter = starterOf(invocation);
  return deletedBy(invocation).some((word) => {
    const path = resolvePath(folder, word);
    if (plain(word) === "" || scene.created.has("upload", baseName(plain(path)))) return false;
    if (scene.created.has("folder", path.replaceAll(UNKNOWN, "~"))) return false;
    // In a container, a relative path is held against the line's folder, whose own name says nothing about it.
    const own = plain(
      scene.machine.project && isInProject(path, scene.machine)
        ? path.slice(scene.machine.project.length + 1)
        : path.replace(scene.machine.home ?? "\0", "~"),
    );
    if (isTemporary(path, scene.machine) || REGENERATED.test(own)) return false;
    return !starter || mountsLastingData(starter, plain(path), invocation, scene);
  });
};

function deletedBy(invocation: Invocation): string[] {
  const { parent, fedBy } = invocation;
  const effect = effectOf(invocation);
  if (effect.kind === "find") return actionsOf(effect).some(deletes) ? foundBy(effect) : [];
  if (effect.kind === "sync") return effect.host === undefined && !effect.keepsBackup ? effect.mirrors : [];
  if (effect.kind === "overwrite") return effect.paths;
  if (effect.kind !== "remove" || !effect.takesFiles) return [];
  // What find runs is judged with that find.
  if (parent && effectOf(parent).kind === "find") return [];
  const source = fedBy && parent && effectOf(fedBy);
  return source?.kind === "find" ? foundBy(source) : effect.paths;
}

function foundBy({ roots, expression }: Find): string[] {
  const names = expression.filter(
    (_, at) => /^-i?name$/.test(String(expression[at - 1])) && !/^(!|-not)$/.test(String(expression[at - 2])),
  );
  return names.length > 0 ? roots.flatMap((root) => names.map((name) => `${root}/${name}`)) : roots;
}

/** A folder of the project that is mounted is covered by undo. A volume is not. */
function mountsLastingData(
  { options }: LauncherCall,
  path: string,
  invocation: Invocation,
  { machine, created }: Scene,
): boolean {
  const field = (mount: string, names: string): string => new RegExp(`\\b(?:${names})=([^,]+)`).exec(mount)?.[1] ?? "";
  const mounts = [
    ...(options.get("volume") ?? []).map((mount) => mount.split(":")),
    ...(options.get("mount") ?? []).map((mount) => [
      field(mount, "source|src"),
      field(mount, "target|dst|destination"),
    ]),
  ];
  return mounts.some(([source = "", target]) => {
    if (!target || !(isWithin(path, target) || isWithin(target, path.replace(/\*$/, "")))) return false;
    if (!/^[./]/.test(source)) return isKnown(source) && !created.has("volume", source);
    const local = resolvePath(machine.project ?? invocation.cwd, source);
    return !isInProject(local, machine) && !isTemporary(local, machine);
  });
}

/** Edits that were made on a server are in no commit. A container usually has the project's own folder, which undo covers. */
export const discardsRemoteWork: Condition = (invocation) => {
  const { remote, args } = invocation;
  const [subcommand = "", ...rest] = gitArguments(args);
  const changesBranch = subcommand === "checkout" && !rest.some((arg) => /^(--|\.|-f|--force)$/.test(arg));
  const onlyUnstages = subcommand === "restore" && rest.includes("--staged") && !rest.includes("--worktree");
  return (
    remote &&
    remoteLaunchers(invocation).length === 0 &&
    !changesBranch &&
    !onlyUnstages &&
    destructiveGitCall(args) !== undefined
  );
};

export const erasesRemoteDisk: Condition = (invocation) =>
  invocation.remote && !isInFreshContainer(invocation) && diskDenials({ ...invocation, remote: false }).length > 0;

/** Whether an `rsync --delete` empties a folder on another machine, or one here that holds files and is not the project's. */
export const mirrorsPastUndo: Condition = (invocation, { machine }) => {
  const effect = effectOf(invocation);
  if (effect.kind !== "sync" || effect.keepsBackup) return false;
  return effect.mirrors.some((folder) => {
    const path = resolvePath(effect.host === undefined ? invocation.cwd : UNKNOWN, folder);
    if (isTemporary(path, machine)) return false;
    if (effect.host !== undefined) return true;
    return (
      !invocation.remote && isKnown(path) && !isInProject(path, machine) && machine.disk.list(plain(path)).length > 0
    );
  });
};
