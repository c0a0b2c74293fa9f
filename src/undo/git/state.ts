import type { GitState, Stash } from "../../store/snapshot-format.ts";
import type { IndexEntry } from "../../store/step-format.ts";
import { type Bytes, statsOf } from "../../system/byte-paths.ts";
import { itemsOf } from "../../system/helper-program.ts";
import type { GitLoss } from "../loss/loss.ts";
import { Git } from "./client.ts";

export const SUBMODULE_MODE = "160000";

/** Which parts of a repository to record. */
export interface Parts {
  paths?: readonly Bytes[] | undefined;
  refs?: readonly Bytes[] | undefined;
  stashes?: readonly string[] | undefined;
  /** Commits that will still be reachable afterwards, besides those of the refs that are not recorded. */
  surviving?: readonly string[];
}

/** The present state of those parts, and the objects that it needs. */
export function captureGit(git: Git, { paths = [], refs = [], stashes, surviving = [] }: Parts): GitLoss {
  const state: GitState = {
    repository: git.repository,
    index: indexOf(git, paths),
    refs: refs.map((name) => ({ name, value: valueOfRef(git, name) })),
    stashes: stashes && { stack: stashStack(git), concerned: [...stashes] },
    config: settingsOf(refs, git.branchSettings()),
  };
  const staged = new Set(paths.length > 0 ? changedSince(git, headTree(git)) : []);
  const blobs = state.index.flatMap(({ path, stages }) =>
    stages.flatMap((stage) =>
      staged.has(path) && !stage.startsWith(SUBMODULE_MODE) ? (stage.split(" ")[1] ?? []) : [],
    ),
  );
  const tips = [
    ...state.refs.flatMap(({ value }) => (value && !value.startsWith("ref: ") ? value : [])),
    ...(state.stashes?.stack.flatMap(({ oid }) => (stashes?.includes(oid) ? oid : [])) ?? []),
  ];
  const kept = tips.length > 0 ? [...surviving, ...otherTips(git, refs)].map((oid) => `^${oid}`) : [];
  return { state, revisions: [...blobs, ...tips, ...kept] };
}

/** The present state of the parts that another state concerns; undefined if the repository is gone. */
export function presentState({ repository, index, refs, stashes }: GitState): GitLoss | undefined {
  if (!statsOf(repository.gitDir)) return undefined;
  const git = new Git(repository);
  const parts = { paths: index.map(({ path }) => path), refs: refs.map(({ name }) => name) };
  const surviving = refs.flatMap(({ value }) => (value && git.resolve(`${value}^{commit}`)) || []);
  return captureGit(git, { ...parts, stashes: stashes?.concerned, surviving });
}

/** Those of the settings that belong to these branches. */
export const settingsOf = (refs: readonly Bytes[], settings: GitState["config"] = []): GitState["config"] =>
  settings.filter(([key]) => refs.includes(key.replace(/^branch\.(.*)\.[^.]+$/s, "refs/heads/$1")));

/** Equal for equal entries. */
export const indexValue = (entry: IndexEntry | undefined): string =>
  entry?.intentToAdd ? "intended" : (entry?.stages.join() ?? "");

function otherTips(git: Git, except: readonly Bytes[]): string[] {
  const all = git.run([
    "for-each-ref",
    "--format=%(objectname) %(refname) %(symref)",
    "refs/heads",
    "refs/tags",
    "refs/remotes",
  ]);
  return itemsOf(all, "\n").flatMap((line) => {
    const [oid = "", name = "", target = ""] = line.split(" ");
    return except.includes(name) || except.includes(target) ? [] : oid;
  });
}

export function indexOf(git: Git, paths: readonly Bytes[]): GitState["index"] {
  if (paths.length === 0) return [];
  const root = git.atRoot();
  const stages = new Map<Bytes, string[]>(paths.map((path) => [path, []]));
  for (const line of itemsOf(root.run(["ls-files", "-z", "--stage"]))) {
    const tab = line.indexOf("\t");
    stages.get(line.slice(tab + 1))?.push(line.slice(0, tab));
  }
  const unwritten = ["diff-files", ...NAMES_ONLY, "--ita-invisible-in-index", "--diff-filter=A"];
  const intended = new Set(itemsOf(root.run(unwritten)));
  return [...stages].map(([path, stages]) => ({ path, stages, intentToAdd: intended.has(path) }));
}

const NAMES_ONLY = ["-z", "--name-only", "--no-renames", "--ignore-submodules=dirty"];

/** The paths at which the index differs from a tree. */
export const changedSince = (git: Git, tree: string, pathspecs: readonly Bytes[] = []): Bytes[] =>
  itemsOf(git.run(["diff-index", "--cached", ...NAMES_ONLY, tree, "--", ...pathspecs]));

export const emptyTree = (git: Git): string => git.run(["hash-object", "-t", "tree", "--stdin"]).trimEnd();

/** Before the first commit, git compares with the empty tree. */
export const headTree = (git: Git): string => git.resolve("HEAD") ?? emptyTree(git);

export function valueOfRef(git: Git, name: Bytes): Bytes | null {
  const target = git.attempt(["symbolic-ref", "--quiet", name]);
  return target ? `ref: ${target}` : (git.resolve(name) ?? null);
}

export function stashStack(git: Git): Stash[] {
  if (!git.resolve("refs/stash")) return [];
  const lines = itemsOf(git.run(["log", "--walk-reflogs", "-z", "--format=%H %gs", "refs/stash", "--"]));
  return lines.map((line) => ({ oid: line.slice(0, line.indexOf(" ")), message: line.slice(line.indexOf(" ") + 1) }));
}
