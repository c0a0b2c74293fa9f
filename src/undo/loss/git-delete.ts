import { join } from "node:path";
import { type Arguments, hasAny } from "../../command/flags.ts";
import { type Bytes, follow, locate, statsOf, unescaped } from "../../system/byte-paths.ts";
import { Git } from "../git/client.ts";
import { captureGit, changedSince, headTree, stashStack } from "../git/state.ts";
import { type Loss, NO_LOSS } from "./loss.ts";

/** `git clean`, by its own dry run. */
export function cleanLoss(git: Git, args: Arguments, cwd: Bytes): Loss {
  const letters = ["d", "x", "X"].filter((letter) => hasAny(args, letter)).map((letter) => `-${letter}`);
  const forces = args.options.get("force")?.map(() => "--force") ?? [];
  const excludes = args.options.get("exclude")?.map((pattern) => `--exclude=${pattern}`) ?? [];
  const plan = git.attempt(["clean", "--dry-run", ...letters, ...forces, ...excludes, "--", ...args.operands]) ?? "";
  const unlinked = forces.length > 0 && !hasAny(args, "interactive");
  const paths = [...plan.matchAll(/^Would remove (.*)$/gm)].flatMap(
    ([, name = ""]) => locate(cwd, unquoted(name)) ?? [],
  );
  return { files: paths.map((path) => ({ path, recursive: true, unlinked })) };
}

const unquoted = (name: Bytes): Bytes => (name.startsWith('"') ? unescaped(name.slice(1, -1)) : name);

export function stashLoss(git: Git, { operands: [verb, name = "0"] }: Arguments): Loss {
  const dropped = verb === "drop" && git.resolve(/^\d+$/.test(name) ? `refs/stash@{${name}}` : name);
  const stashes = stashStack(git).flatMap(({ oid }) => (verb === "clear" || oid === dropped ? oid : []));
  return stashes.length > 0 ? { files: [], git: [captureGit(git, { stashes })] } : NO_LOSS;
}

export function branchLoss(git: Git, args: Arguments): Loss {
  const prefix = hasAny(args, "remotes") ? "refs/remotes/" : "refs/heads/";
  const refs = args.operands.flatMap((name) => {
    const ref = name.startsWith("@{") ? git.attempt(["rev-parse", "--symbolic-full-name", name]) : prefix + name;
    return ref && git.attempt(["show-ref", "--verify", ref]) ? ref : [];
  });
  return refs.length > 0 ? { files: [], git: [captureGit(git, { refs })] } : NO_LOSS;
}

/** The folder, git's own folder for it, and the objects that only its index and HEAD keep alive. */
export function worktreeLoss(git: Git, { operands: [, name = ""] }: Arguments, cwd: Bytes): Loss {
  const listed = [...git.run(["worktree", "list", "--porcelain"]).matchAll(/^worktree (.*)$/gm)].map(
    ([, path]) => path,
  );
  const byEnding = listed.filter((path) => path?.endsWith(`/${name}`));
  const path = follow(cwd, (byEnding.length === 1 && byEnding[0]) || name);
  const linked = path && statsOf(join(path, ".git"))?.isFile() ? Git.find(path, [], new Map()) : undefined;
  const common = linked && follow(path ?? cwd, linked.run(["rev-parse", "--git-common-dir"]).slice(0, -1));
  if (!path || !linked || !common || common === linked.repository.gitDir) return NO_LOSS;

  const { revisions } = captureGit(linked, { paths: changedSince(linked, headTree(linked)), refs: ["HEAD"] });
  const state = { repository: { gitDir: common, workTree: common }, index: [], refs: [] };
  const files = [
    { path, recursive: true, unlinked: !statsOf(join(linked.repository.gitDir, "locked")) },
    { path: linked.repository.gitDir, recursive: true },
  ];
  return { files, git: [{ state, revisions }] };
}
