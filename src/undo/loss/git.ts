import { type Arguments, hasAny, lastValue } from "../../command/flags.ts";
import { readGitOptions } from "../../command/git.ts";
import { type Bytes, follow, locate, statsOf, unescaped } from "../../system/byte-paths.ts";
import { diskPath } from "../../system/disk-path.ts";
import { destructiveGitCall } from "../forms.ts";
import { Git, repositoryAt } from "../git/client.ts";
import { type Loss, NO_LOSS, type Site, type Target } from "./loss.ts";

/**
 * Git's destructive subcommands. A checkpoint holds what they do to tracked files, the index and refs. Only `clean` and
 * `worktree remove` reach further, to files past its limits. Of the global options, those that say where are heeded.
 */
export function gitLoss(args: readonly Bytes[], site: Site): Loss {
  const call = destructiveGitCall(args);
  const global = readGitOptions(args);
  const folders = global.options.get("chdir") ?? [];
  const cwd = folders.reduce<Bytes | undefined>((from, folder) => from && follow(from, folder), site.cwd);
  if (!call || !cwd) return NO_LOSS;
  const options = [...global.options.keys()].flatMap((name) => {
    if (name === "git-dir" || name === "work-tree") return `--${name}=${lastValue(global, name)}`;
    return /^(literal|glob|noglob|icase)-pathspecs$/.test(name) ? `--${name}` : [];
  });
  const variables = site.assignments.map((text) => text.split(/=(.*)/s, 2) as [string, Bytes]);
  const git = Git.find(cwd, options, new Map(variables));
  const top = git?.places.workTree;
  if (!git || !top) return NO_LOSS;
  if (call.subcommand === "clean") return { files: cleanedFiles(git, call, cwd) };
  return { files: call.subcommand === "worktree" ? removedWorktree(git, call, cwd) : [], discardsInGit: [top] };
}

/** By git's own dry run. */
function cleanedFiles(git: Git, args: Arguments, cwd: Bytes): Target[] {
  const letters = ["d", "x", "X"].filter((letter) => hasAny(args, letter)).map((letter) => `-${letter}`);
  const forces = args.options.get("force")?.map(() => "--force") ?? [];
  const excludes = args.options.get("exclude")?.map((pattern) => `--exclude=${pattern}`) ?? [];
  // Where the dry run fails, so does the command: it is the same git, with the same paths.
  const plan = git.attempt(["clean", "--dry-run", ...letters, ...forces, ...excludes, "--", ...args.operands]) ?? "";
  const unlinked = forces.length > 0 && !hasAny(args, "interactive");
  const paths = [...plan.matchAll(/^Would remove (.*)$/gm)].flatMap(
    ([, name = ""]) => locate(cwd, unquoted(name)) ?? [],
  );
  return paths.map((path) => ({ path, recursive: true, unlinked }));
}

const unquoted = (name: Bytes): Bytes => (name.startsWith('"') ? unescaped(name.slice(1, -1)) : name);

function removedWorktree(git: Git, { operands: [, name = ""] }: Arguments, cwd: Bytes): Target[] {
  const listed = [...git.run(["worktree", "list", "--porcelain"]).matchAll(/^worktree (.*)$/gm)].map(
    ([, path]) => path,
  );
  const byEnding = listed.filter((path) => path?.endsWith(`/${name}`));
  const path = follow(cwd, (byEnding.length === 1 && byEnding[0]) || name);
  return path ? worktreeTargets(path) : [];
}

/** A linked worktree's folder, and git's own folder for it. */
export function worktreeTargets(folder: Bytes): Target[] {
  const places = repositoryAt(diskPath(folder));
  if (!places || places.gitDir === places.commonDir) return [];
  return [
    { path: folder, recursive: true, unlinked: !statsOf(`${places.gitDir}/locked`) },
    { path: places.gitDir, recursive: true },
  ];
}
