import type { IndexEntry } from "../../store/history-format.ts";
import type { Bytes } from "../../system/byte-paths.ts";
import { itemsOf } from "../../system/helper-program.ts";
import type { RepositoryNow } from "../restore/plan-git.ts";
import type { Git } from "./client.ts";
import { flagsOfTag } from "./index-entries.ts";
import { branchesElsewhere, readRefs, readStashes } from "./status.ts";

/** Throws if git cannot read the repository. */
export function readRepository(git: Git): RepositoryNow {
  const refs = readRefs(git);
  const head = headCommit(git);
  const branch = git.attempt(["symbolic-ref", "--quiet", "HEAD"]);
  if (branch ?? head) refs.set("HEAD", branch ? `ref: ${branch}` : `${head}`);
  return {
    head,
    refs,
    index: readIndex(git),
    stashes: readStashes(git, refs),
    elsewhere: branchesElsewhere(git),
    pushedTo: (from, to) => pushedTo(git, from, to),
  };
}

export const headCommit = (git: Git): string | null =>
  git.attempt(["rev-parse", "--quiet", "--verify", "HEAD"]) ?? null;

function readIndex(git: Git): Map<Bytes, IndexEntry> {
  const index = new Map<Bytes, IndexEntry>();
  for (const line of itemsOf(git.run(["ls-files", "-z", "-v", "--stage"]))) {
    const tab = line.indexOf("\t");
    index
      .getOrInsert(line.slice(tab + 1), { stages: [], flags: flagsOfTag(line.charAt(0)) })
      .stages.push(line.slice(2, tab));
  }
  const unwritten = [
    "diff-files",
    "-z",
    "--name-only",
    "--no-renames",
    "--ignore-submodules=dirty",
    "--ita-invisible-in-index",
  ];
  for (const name of itemsOf(git.run([...unwritten, "--diff-filter=A"]))) {
    index.set(name, { stages: [], flags: ["intent-to-add"] });
  }
  return index;
}

/** Commits that were only fetched are no reason to stop: to take back a pull or a reset is to go behind those. */
function pushedTo(git: Git, from: string, to: string | null): Bytes | undefined {
  const log = git.attempt(["log", "--walk-reflogs", "--remotes", "--format=%H %gD %gs"]) ?? "";
  // Of each remote branch, the latest push.
  const pushes = new Map(
    [...log.matchAll(/^(\w+) (\S+)@\{\d+\} update by push$/gm)].reverse().map(([, oid = "", name = ""]) => [name, oid]),
  );
  const countFrom = (...kept: string[]): string | undefined =>
    git.attempt(["rev-list", "--count", "--ignore-missing", from, "--not", ...(to ? [to] : []), ...kept]);
  const dropped = pushes.size > 0 ? countFrom() : undefined;
  if (dropped === countFrom(...pushes.values()) || dropped === undefined) return undefined;
  return pushes
    .entries()
    .find(([, oid]) => countFrom(oid) !== dropped)?.[0]
    .replace(/^(refs\/remotes\/)?/, "refs/remotes/");
}
