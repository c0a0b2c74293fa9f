import { posix } from "node:path";
import { hasAny, readArguments } from "../../../command/flags.ts";
import { gitArguments, readGitOptions } from "../../../command/git.ts";
import { valued } from "../../../command/launchers.ts";
import type { Invocation } from "../../../command/line.ts";
import { isKnown } from "../../../command/marks.ts";
import { resolvePath } from "../../../command/trace/scope.ts";
import { ancestors } from "../../../system/folders.ts";
import type { Condition, Scene } from "./scene.ts";

const MAIN_BRANCHES = ["main", "master", "trunk"];
const PUSH = ["force-with-lease?", "force-if-includes", ...valued("push-option o, repo, receive-pack, exec")];

/**
 * A bare lease compares with the last fetch, so after one it protects nothing. It holds if it names a commit, or with
 * `--force-if-includes`.
 */
export const leasesMainBranch: Condition = (invocation, scene) => {
  const read = readArguments(gitArguments(invocation.args).slice(1), { options: PUSH });
  const namesCommit = read.options.get("force-with-lease")?.every((lease) => /:[\da-f]{7,}$/.test(lease));
  if (namesCommit || hasAny(read, "force-if-includes")) return false;
  if (hasAny(read, "all", "branches")) return true;
  const [remote = "origin", ...refspecs] = read.operands;
  const readGitFile = gitFilesOf(invocation, scene);
  const main = [
    ...MAIN_BRANCHES,
    readGitFile(`refs/remotes/${remote}/HEAD`)?.replace(`ref: refs/remotes/${remote}/`, ""),
  ];
  return (refspecs.length > 0 ? refspecs : ["HEAD"]).some((refspec) => {
    const target = refspec.replace(/^.*:|^\+/, "");
    // An unknown word is most often `$(git branch --show-current)`.
    const isCurrent = target === "HEAD" || target === "@" || !isKnown(target);
    const branch = isCurrent ? (scene.created.branch ?? readGitFile("HEAD")) : target;
    return branch !== undefined && main.includes(branch.replace(/^(ref: )?refs\/heads\//, ""));
  });
};

function gitFilesOf({ cwd, args }: Invocation, { line: { files } }: Scene): (name: string) => string | undefined {
  const start = (readGitOptions(args).options.get("chdir") ?? []).reduce(resolvePath, cwd);
  // In a worktree, `.git` is a file that names the folder.
  const folder = ancestors(start)
    .map((root) => resolvePath(root, files.textOf(`${root}/.git`)?.replace("gitdir:", "").trim() ?? ".git"))
    .find((candidate) => files.textOf(`${candidate}/HEAD`));
  return (name) => folder && files.textOf(posix.join(folder, name))?.trim();
}
