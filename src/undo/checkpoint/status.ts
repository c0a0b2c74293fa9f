import { join, resolve } from "node:path";
import type { RepositoryState } from "../../store/step-format.ts";
import { type Bytes, follow, onDisk, statsOf, toBytes, toText } from "../../system/byte-paths.ts";
import { isWithin } from "../../system/folders.ts";
import { readFileSync, readText } from "../../system/fs.ts";
import { itemsOf } from "../../system/helper-program.ts";
import { stateOf } from "../file-state.ts";
import { Git } from "../git/client.ts";
import { stashStack } from "../git/state.ts";

const LONGEST_RUN_MS = 10_000;
const STATUS = [
  ["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"],
  ["--untracked-files=normal", "--ignored=matching", "--ignore-submodules=dirty"],
].flat();

export interface Status {
  repository: RepositoryState;
  /** Absolute. A folder stands for all that it holds. */
  untracked: Bytes[];
  ignored: Bytes[];
}

/** The repository at the top of a project, if there is one. */
export function gitOf(project: Bytes): Git | undefined {
  const dotGit = follow(project, ".git");
  const pointer = dotGit && statsOf(dotGit)?.isFile() && readFileSync(onDisk(dotGit), "latin1");
  const gitDir = pointer ? follow(project, pointer.replace(/^gitdir: |\r?\n$/g, "")) : dotGit;
  return gitDir ? Object.assign(new Git({ gitDir, workTree: project }), { timeoutMs: LONGEST_RUN_MS }) : undefined;
}

/** How a repository differs from its `HEAD`. Throws if git fails. */
export function readStatus(git: Git): Status {
  const { gitDir, workTree } = git.repository;
  const branches = branchesOf(git);
  const stashes = branches["refs/stash"] ? stashStack(git) : [];
  const { identity } = stateOf(gitDir);
  const repository: RepositoryState = {
    gitDir,
    identity,
    head: null,
    branch: null,
    entries: [],
    branches,
    branchSettings: git.branchSettings(),
    stashes,
  };
  const status: Status = { repository, untracked: [], ignored: [] };
  const unmerged = new Map<Bytes, RepositoryState["entries"][number]>();
  for (const line of itemsOf(git.run(STATUS))) {
    const fields = line.split(" ");
    const [type, name, value = ""] = fields;
    if (type === "?") status.untracked.push(resolve(workTree, line.slice(2)));
    else if (type === "!") status.ignored.push(resolve(workTree, line.slice(2)));
    else if (name === "branch.oid") repository.head = value === "(initial)" ? null : value;
    else if (name === "branch.head") repository.branch = value === "(detached)" ? null : `refs/heads/${value}`;
    else if (type === "1") {
      const staged = treeEntry(fields[4], fields[7]);
      const entry = { path: fields.slice(8).join(" "), stages: stagesOf(staged), intentToAdd: name?.[1] === "A" };
      repository.entries.push({ ...entry, committed: treeEntry(fields[3], fields[6]) });
    } else if (type === "u") {
      const stages = [1, 2, 3].flatMap((stage) => stagesOf(treeEntry(fields[2 + stage], fields[6 + stage]), stage));
      const entry = { path: fields.slice(10).join(" "), stages, committed: undefined };
      repository.entries.push(entry);
      unmerged.set(entry.path, entry);
    }
  }
  // For a conflict, the status does not tell what is committed.
  const tree = unmerged.size > 0 && repository.head ? git.run(["ls-tree", "-r", "-z", repository.head]) : "";
  for (const [, mode, oid, path = ""] of tree.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)) {
    const entry = unmerged.get(path);
    if (entry) entry.committed = treeEntry(mode, oid);
  }
  return status;
}

function branchesOf(git: Git): Record<Bytes, string> {
  const lines = itemsOf(
    git.run(["for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/stash"]),
    "\n",
  );
  return Object.fromEntries(lines.map((line) => line.split(" ")));
}

/** Git writes zeros for a path that is not there. */
export const treeEntry = (mode: string | undefined, oid: string | undefined): string | undefined =>
  Number(mode) > 0 ? `${mode} ${oid}` : undefined;

export const stagesOf = (entry: string | undefined, stage = 0): string[] => (entry ? [`${entry} ${stage}`] : []);

/** Git's notes on a merge, rebase, cherry-pick or revert that is under way. */
export const operationPaths = (gitDir: Bytes): Bytes[] =>
  [
    ["MERGE_HEAD", "MERGE_MSG", "MERGE_MODE", "MERGE_AUTOSTASH", "SQUASH_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD"],
    ["REBASE_HEAD", "rebase-merge", "rebase-apply", "sequencer"],
  ].flatMap((names) => names.map((name) => join(gitDir, name)));

/** Git does not look into them here, so they are only named, as left out. */
export function submodulesOf(workTree: Bytes): Bytes[] {
  const text = toBytes(readText(join(toText(workTree), ".gitmodules")) ?? "");
  const paths = [...text.matchAll(/^[ \t]*path[ \t]*=[ \t]*"?(.*?)"?[ \t\r]*$/gm)].map(([, name = ""]) =>
    resolve(workTree, name),
  );
  return paths.filter((path) => path !== workTree && isWithin(path, workTree) && statsOf(join(path, ".git")));
}
