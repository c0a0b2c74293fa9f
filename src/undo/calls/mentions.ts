import { dirname, resolve } from "node:path";
import type { ToolCall } from "../../../protocols/tool-call.ts";
import { effectOf } from "../../command/effects.ts";
import { readGitOptions } from "../../command/git.ts";
import type { Invocation, Line } from "../../command/line.ts";
import { isKnown, plain } from "../../command/marks.ts";
import { type Bytes, follow, statsOf, toBytes, toText } from "../../system/byte-paths.ts";
import { childOf, type DiskPath, diskPath } from "../../system/disk-path.ts";
import { isWithin } from "../../system/folders.ts";
import { isTooWide, temporaryFolders } from "../../system/project.ts";
import type { Target } from "../loss/loss.ts";
import { writtenTargets } from "../loss/overwrite.ts";
import { pathsOf, type Spelled, spelledBy, takesUnknownNames, writesWhatItNames } from "../loss/spelled.ts";
import { isPartOf, isRepository, projectOf } from "../projects.ts";
import { writersOf } from "../reading.ts";
import { UndoScope, type UndoSettings } from "../scope.ts";

/** Nobody's work is in these. */
const SYSTEM_FOLDERS = [
  "/dev",
  "/proc",
  "/sys",
  "/bin",
  "/sbin",
  "/lib",
  "/usr/bin",
  "/usr/lib",
  "/usr/share",
  "/nix",
  "/System",
];
const MOST_WRITES = 200;

/** What a call mentions, as against what it surely destroys. */
export interface Mentions {
  /** Optional ones. */
  targets: Target[];
  writes: DiskPath[];
  focus: DiskPath[];
}

/** The commands of a line by project: what runs in another repository or worktree is a step of that one. */
export function byProject(
  invocations: readonly Invocation[],
  cwd: DiskPath,
  own: DiskPath,
): Map<DiskPath, Invocation[]> {
  const projects = new Map<DiskPath, DiskPath>();
  const projectAt = (folder: DiskPath): DiskPath => {
    const nearest = isPartOf(folder, own) ? own : projectOf(folder);
    return isRepository(nearest) ? nearest : own;
  };
  const groups = Map.groupBy(invocations, (invocation) =>
    projects.getOrInsertComputed(folderOf(invocation) ?? cwd, projectAt),
  );
  return new Map([[own, []], ...groups]);
}

function folderOf({ program, args, cwd, remote }: Invocation): DiskPath | undefined {
  const folders = [cwd, ...((program === "git" && readGitOptions(args).options.get("chdir")) || [])];
  const folder = remote || !folders.every(isKnown) ? undefined : follow("/", toBytes(resolve(...folders.map(plain))));
  return folder ? diskPath(folder) : undefined;
}

/** `invocations` are those of the line that may write in this project. */
export function mentionsOfLine(
  line: Line,
  invocations: readonly Invocation[],
  root: DiskPath,
  settings: UndoSettings,
): Mentions {
  const watch = watcher(root, settings);
  const mentions: Mentions = { targets: [], writes: [], focus: [] };
  for (const invocation of invocations) {
    const { cwd, writes, remote, program } = invocation;
    const redirected = (remote || !isKnown(cwd) ? [] : writes.filter(isKnown)).flatMap((name) =>
      written(toBytes(plain(cwd)), toBytes(plain(name)), root),
    );
    const spelled = spelledBy(invocation);
    const folder = folderOf(invocation);
    const unlinked = /^(remove|move)$/.test(effectOf(invocation).kind);
    const mentioned = [...spelled, ...(folder ? [{ path: folder, isPlainlyPath: false }] : [])];
    mentions.targets.push(...redirected, ...mentioned.flatMap(watch).map((target) => ({ ...target, unlinked })));
    mentions.focus.push(...mentioned.map(({ path }) => path));
    mentions.writes.push(
      ...redirected.map(({ path }) => diskPath(path)),
      ...(writesWhatItNames(invocation) ? spelled.flatMap(({ path }) => (isWithin(root, path) ? [] : path)) : []),
      ...(program === "git" && folder ? [childOf(projectOf(folder), ".git")] : []),
    );
  }
  if (invocations.some(takesUnknownNames)) {
    const readers = new Set(line.invocations).difference(new Set(writersOf(line)));
    mentions.targets.push(...[...readers].flatMap(spelledBy).flatMap(watch));
  }
  return { ...mentions, writes: [...new Set(mentions.writes)].slice(0, MOST_WRITES) };
}

export function mentionsOfTool(
  { kind, paths }: ToolCall,
  cwd: DiskPath,
  root: DiskPath,
  settings: UndoSettings,
): Mentions {
  if (kind === "write") {
    const targets = paths.flatMap((path) => written(cwd, toBytes(path), root));
    const writes = targets.map(({ path }) => diskPath(path));
    return { targets, writes, focus: writes };
  }
  const named = paths.flatMap((path) => pathsOf(cwd, toBytes(path)));
  const targets = named.map((path) => ({ path, isPlainlyPath: true })).flatMap(watcher(root, settings));
  return { targets, writes: [], focus: [cwd, ...named] };
}

function written(cwd: Bytes, name: Bytes, root: DiskPath): Target[] {
  return isScratch(resolve(cwd, name), root)
    ? []
    : writtenTargets(cwd, name).filter(({ path }) => !isScratch(path, root));
}

const isScratch = (path: Bytes, root: DiskPath): boolean =>
  [...temporaryFolders().map(toBytes), ...SYSTEM_FOLDERS].some(
    (folder) => isWithin(path, folder) && !isWithin(root, folder),
  );

/** Gives a function that makes a target of a path which the project's checkpoints do not look at. */
function watcher(root: DiskPath, settings: UndoSettings): (spelled: Spelled) => Target[] {
  const scope = new UndoScope(root, settings);
  const seen = new Set<DiskPath>();
  return ({ path, isPlainlyPath }) => {
    if (seen.has(path) || isWithin(root, path)) return [];
    seen.add(path);
    const stats = statsOf(path);
    // To run a program in a cache must not cost a copy of its package, so only single files there are watched.
    if (isPartOf(path, root) && !(stats?.isFile() && scope.isInCache(path))) return [];
    if (isScratch(path, root) || isTooWide(toText(path)) || (!stats && !(isPlainlyPath && dirname(path) !== "/")))
      return [];
    return [{ path, recursive: true, mayAppear: true, isOptional: true, isWatched: true }];
  };
}
