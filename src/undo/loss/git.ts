import { type Arguments, lastValue } from "../../command/flags.ts";
import { readGitOptions } from "../../command/git.ts";
import { type Bytes, follow } from "../../system/byte-paths.ts";
import { destructiveGitCall, type GitSubcommand } from "../forms.ts";
import { Git } from "../git/client.ts";
import { checkoutLoss, resetLoss, restoreLoss, switchLoss } from "./git-checkout.ts";
import { branchLoss, cleanLoss, stashLoss, worktreeLoss } from "./git-delete.ts";
import { type Loss, NO_LOSS, type Site } from "./loss.ts";

const LOSSES: Record<GitSubcommand, (git: Git, args: Arguments, cwd: Bytes) => Loss> = {
  reset: resetLoss,
  checkout: checkoutLoss,
  switch: switchLoss,
  restore: restoreLoss,
  clean: cleanLoss,
  stash: stashLoss,
  branch: branchLoss,
  worktree: worktreeLoss,
};

/** Git's destructive subcommands. Of the global options, only those that say where and on which paths are heeded. */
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
  return git ? LOSSES[call.subcommand](git, call, cwd) : NO_LOSS;
}
