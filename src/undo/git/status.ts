import type { Stash, TrackedPath } from "../../store/history-format.ts";
import { type Bytes, statsOf } from "../../system/byte-paths.ts";
import { itemsOf } from "../../system/helper-program.ts";
import { asLines, type Git } from "./client.ts";

export const SUBMODULE_MODE = "160000";
export const LINK_MODE = "120000";

const STATUS = [
  ["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"],
  ["--ignore-submodules=dirty"],
].flat();
/** With the reftable format these are refs, and otherwise files. */
const OPERATION_REFS = ["CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD", "MERGE_AUTOSTASH"];

/** How a repository differs from its `HEAD`. Names count from its top. */
export interface Status {
  head: string | null;
  branch: Bytes | null;
  changed: TrackedPath[];
  /** A folder stands for all that it holds. */
  untracked: Bytes[];
  ignored: Bytes[];
}

/** Throws if git fails. */
export function readStatus(git: Git): Status {
  const status: Status = { head: null, branch: null, changed: [], untracked: [], ignored: [] };
  const unmerged = new Map<Bytes, TrackedPath>();
  for (const line of itemsOf(git.run([...STATUS, "--untracked-files=normal", "--ignored=matching"]))) {
    if (line[0] === "?" || line[0] === "!") {
      status[line[0] === "?" ? "untracked" : "ignored"].push(line.slice(2).replace(/\/$/, ""));
      continue;
    }
    const fields = line.split(" ");
    const [type, label, value = ""] = fields;
    if (label === "branch.oid") status.head = value === "(initial)" ? null : value;
    else if (label === "branch.head") status.branch = value === "(detached)" ? null : `refs/heads/${value}`;
    else if (type === "1") {
      status.changed.push({
        name: fields.slice(8).join(" "),
        stages: stagesOf(treeEntry(fields[4], fields[7])),
        flags: label?.[1] === "A" ? ["intent-to-add"] : undefined,
        committed: treeEntry(fields[3], fields[6]),
      });
    } else if (type === "u") {
      const stages = [1, 2, 3].flatMap((stage) => stagesOf(treeEntry(fields[2 + stage], fields[6 + stage]), stage));
      const path = { name: fields.slice(10).join(" "), stages };
      status.changed.push(path);
      unmerged.set(path.name, path);
    }
  }
  // For a conflict, the status does not tell what is committed.
  for (const [name, committed] of unmerged.size > 0 && status.head ? listTree(git, status.head) : []) {
    const path = unmerged.get(name);
    if (path) path.committed = committed;
  }
  return status;
}

/** `<mode> <oid>` of each file in a commit, or of those that are named. */
export function listTree(git: Git, commit: string, names: readonly Bytes[] = []): Map<Bytes, string> {
  const listing = git.with({ flags: ["--literal-pathspecs"] }).run(["ls-tree", "-r", "-z", commit, "--", ...names]);
  return new Map(
    listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g).map(([, mode, oid, name = ""]) => [name, `${mode} ${oid}`]),
  );
}

/** Git writes zeros for a path that is not there. */
export const treeEntry = (mode: string | undefined, oid: string | undefined): string | undefined =>
  Number(mode) > 0 ? `${mode} ${oid}` : undefined;

export const stagesOf = (entry: string | undefined, stage = 0): string[] => (entry ? [`${entry} ${stage}`] : []);

/** Every ref but `HEAD`. A value is an object id or `ref: <name>`. */
export function readRefs(git: Git): Map<Bytes, Bytes> {
  const lines = itemsOf(git.run(["for-each-ref", "--format=%(refname) %(objectname) %(symref)"]), "\n");
  const refs = new Map(
    lines.map((line) => {
      const [name = "", oid = "", target] = line.split(" ");
      return [name, target ? `ref: ${target}` : oid];
    }),
  );
  if (!statsOf(`${git.places.gitDir}/reftable`)) return refs;
  const answers = git.run(["cat-file", "--batch-check=%(objectname)"], { input: asLines(OPERATION_REFS) }).split("\n");
  for (const [at, name] of OPERATION_REFS.entries())
    if (/^\w+$/.test(answers[at] ?? "")) refs.set(name, `${answers[at]}`);
  return refs;
}

/** Newest first. */
export function readStashes(git: Git, refs: ReadonlyMap<Bytes, Bytes>): Stash[] {
  if (!refs.has("refs/stash")) return [];
  const lines = itemsOf(git.run(["log", "--walk-reflogs", "-z", "--format=%H %gs", "refs/stash", "--"]));
  return lines.map((line) => ({ oid: line.slice(0, line.indexOf(" ")), message: line.slice(line.indexOf(" ") + 1) }));
}

/** The branches that other worktrees of the repository are on, with their folders. */
export function branchesElsewhere(git: Git): Map<Bytes, Bytes> {
  const listing = git.attempt(["worktree", "list", "--porcelain"]) ?? "";
  const own = git.attempt(["symbolic-ref", "--quiet", "HEAD"]);
  const all = [...listing.matchAll(/^worktree (.*)\nHEAD \w+\nbranch (.*)$(?!\nprunable)/gm)];
  return new Map(all.flatMap(([, folder = "", branch = ""]) => (branch === own ? [] : [[branch, folder]])));
}
