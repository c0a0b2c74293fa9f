import { join } from "node:path";
import { type Arguments, hasAny, lastValue } from "../../command/flags.ts";
import { type Bytes, statsOf } from "../../system/byte-paths.ts";
import { ancestors, isWithin } from "../../system/folders.ts";
import { itemsOf } from "../../system/helper-program.ts";
import { operationPaths } from "../checkpoint/status.ts";
import type { Git } from "../git/client.ts";
import { captureGit, changedSince, emptyTree, headTree, SUBMODULE_MODE } from "../git/state.ts";
import { type Loss, NO_LOSS, type Target } from "./loss.ts";

/** What a command writes over. */
interface Overwrite {
  /** Where the new content comes from; undefined for the index. */
  tree: string | undefined;
  /** Undefined for the whole repository. */
  pathspecs?: readonly Bytes[];
  files: boolean;
  index: boolean;
  refs?: Bytes[];
}

export function resetLoss(git: Git, args: Arguments): Loss {
  const [name = "HEAD"] = args.operands;
  const tree = name === "HEAD" ? headTree(git) : treeish(git, name);
  if (!tree || !hasAny(args, "hard")) return NO_LOSS;
  const refs = tree === headTree(git) ? [] : [git.attempt(["symbolic-ref", "--quiet", "HEAD"]) ?? "HEAD"];
  return overwritten(git, { tree, files: true, index: true, refs });
}

export function checkoutLoss(git: Git, args: Arguments): Loss {
  const [first] = args.operands;
  const tree = first === undefined || args.separator === 0 ? undefined : treeish(git, first);
  const pathspecs = args.operands.slice(tree ? 1 : 0);
  if (pathspecs.length === 0 && !hasAny(args, "patch", "pathspec-from-file")) return switchLoss(git, args);
  const guessed = !tree && pathspecs.length === 1 && args.separator !== 0 && remoteBranch(git, first ?? "");
  if (guessed) return switchLoss(git, args);
  return overwritten(git, { tree, pathspecs: pathspecsOf(pathspecs), files: true, index: tree !== undefined });
}

export function switchLoss(git: Git, args: Arguments): Loss {
  if (!hasAny(args, "force", "discard-changes")) return NO_LOSS;
  const [name] = args.operands;
  const created = lastValue(args, "create") ?? lastValue(args, "force-create");
  const start = hasAny(args, "orphan") ? emptyTree(git) : headTree(git);
  const tree = name === undefined ? start : (treeish(git, name) ?? remoteBranch(git, name));
  const moves = name !== undefined || created !== undefined || hasAny(args, "orphan");
  const refs = [...(created ? [`refs/heads/${created}`] : []), ...(moves ? ["HEAD"] : [])];
  return tree ? overwritten(git, { tree, files: true, index: true, refs }) : NO_LOSS;
}

export function restoreLoss(git: Git, args: Arguments): Loss {
  const source = lastValue(args, "source");
  const index = hasAny(args, "staged");
  const tree = source ? treeish(git, source) : index ? headTree(git) : undefined;
  const named = args.operands.length > 0 || hasAny(args, "patch", "pathspec-from-file");
  if (!named || (source && !tree)) return NO_LOSS;
  const files = !index || hasAny(args, "worktree");
  return overwritten(git, { tree, pathspecs: pathspecsOf(args.operands), files, index });
}

/** Paths that are chosen at a prompt or read from a file could be any. */
const pathspecsOf = (operands: readonly Bytes[]): readonly Bytes[] => (operands.length > 0 ? operands : [":/"]);

function treeish(git: Git, name: Bytes): string | undefined {
  const oid = git.resolve(name === "-" ? "@{-1}" : name);
  return oid && (git.resolve(`${oid}^{commit}`) ?? git.resolve(`${oid}^{tree}`));
}

/** Git takes an unknown branch for the one of that name on a remote. */
function remoteBranch(git: Git, name: Bytes): string | undefined {
  if (/[*?[]/.test(name)) return undefined;
  return git.attempt(["for-each-ref", "--count=1", "--format=%(objectname)", `refs/remotes/*/${name}`]) || undefined;
}

function overwritten(inFolder: Git, { tree, pathspecs, files, index, refs = [] }: Overwrite): Loss {
  const git = pathspecs ? inFolder : inFolder.atRoot();
  const listFiles = ["ls-files", "-z", "--full-name"];
  const listing = git.attempt([...listFiles, "-v", "--stage", "--", ...(pathspecs ?? [])]);
  // The command fails in the same way: git refuses these paths, cannot read the index, or has no work tree.
  if (listing === undefined || git.repository.workTree === git.repository.gitDir) return NO_LOSS;
  const modified = files ? itemsOf(git.run([...listFiles, "--modified", "--", ...(pathspecs ?? [])])) : [];
  const tracked = itemsOf(listing).map((line) => {
    const [tag = "", mode, , stage] = line.slice(0, line.indexOf("\t")).split(" ");
    // A small letter marks a file that git assumes to be unchanged.
    return { path: line.slice(line.indexOf("\t") + 1), mode, unmerged: stage !== "0", hidden: /[a-z]/.test(tag) };
  });
  const submodules = new Set(tracked.flatMap(({ path, mode }) => (mode === SUBMODULE_MODE ? path : [])));
  const unmerged = tracked.flatMap(({ path, unmerged }) => (unmerged ? path : []));
  const changed = [...(tree ? changedSince(git, tree, pathspecs) : []), ...unmerged];
  const hidden = tracked.flatMap(({ path, hidden }) => (hidden ? path : []));
  const paths = [...new Set([...changed, ...modified, ...(files ? hidden : [])])];

  const { workTree, gitDir } = git.repository;
  const operation = pathspecs ? [] : operationPaths(gitDir).filter((path) => statsOf(path)?.isFile());
  const inWorkTree = files ? paths.filter((path) => !submodules.has(path)) : [];
  const targets = [...inWorkTree.flatMap((path) => standingAt(path, workTree)), ...operation.map((path) => ({ path }))];
  const staged = index ? [...new Set(changed)] : unmerged;
  if (staged.length === 0 && refs.length === 0) return { files: targets };
  return { files: targets, git: [captureGit(git, { paths: staged, refs, surviving: tree ? [tree] : [] })] };
}

/** What git clears away to write a path: all that is there, or a file that stands where a folder is needed. */
function standingAt(relative: Bytes, workTree: Bytes): Target[] {
  const path = join(workTree, relative);
  const parents = ancestors(path)
    .slice(1)
    .filter((parent) => isWithin(parent, workTree) && !statsOf(parent)?.isDirectory());
  return [{ path, recursive: true, mayAppear: true }, ...parents.map((parent) => ({ path: parent, mayAppear: true }))];
}
