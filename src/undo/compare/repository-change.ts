import { readJsonContent } from "../../store/content.ts";
import type { RefChange, RepositoryChange, RepositoryState, Stash } from "../../store/history-format.ts";
import { type Bytes, statsOf } from "../../system/byte-paths.ts";
import { asLines, Git, type RepositoryPlaces } from "../git/client.ts";
import { indexValue } from "../git/index-entries.ts";
import { branchesElsewhere } from "../git/status.ts";
import type { TrackedPair } from "./tracked.ts";

export interface RepositoryEnds {
  places: RepositoryPlaces;
  before: RepositoryState;
  after: RepositoryState;
  pairs: ReadonlyMap<Bytes, TrackedPair>;
}

/** What happened to a repository's index, `HEAD`, refs and stashes. `folder` is the history's. */
export function repositoryChange(
  { places, before, after, pairs }: RepositoryEnds,
  folder: string,
  reader: (sample: string) => Git,
): Omit<RepositoryChange, "position"> | undefined {
  const entries = [...pairs].filter(([, pair]) => indexValue(pair.before) !== indexValue(pair.after));
  const [earlier, later] = before.refs === after.refs ? [] : [before, after].map((state) => refsOf(state, folder));
  const [had, has] = [before, after].map(({ stashes }) => new Set(stashes.map(({ oid }) => oid)));
  const stashed = after.stashes.filter(({ oid }) => !had?.has(oid));
  const dropped = before.stashes.flatMap(({ oid }) => (has?.has(oid) ? [] : oid));
  const moved = movedRefs(earlier ?? new Map(), later ?? new Map());

  // Refs and stashes are shared with the repository's other worktrees, in which others work.
  const isShared = moved.length + stashed.length > 0 && statsOf(`${places.commonDir}/worktrees`);
  const elsewhere = isShared ? branchesElsewhere(new Git(places)) : new Map();
  const isOwn = ({ message }: Stash): boolean => {
    const branch = /^(?:WIP on|On) ([^:]*):/.exec(message)?.[1];
    if (branch === "(no branch)") return !isShared || !before.branch || !after.branch;
    return !elsewhere.has(`refs/heads/${branch}`);
  };
  const concerned = [...stashed.filter(isOwn).map(({ oid }) => oid), ...dropped];
  const refs = moved.filter(({ name }) => !elsewhere.has(name));
  if (headOf(before) !== headOf(after)) refs.unshift({ name: "HEAD", before: headOf(before), after: headOf(after) });
  if (entries.length + refs.length + concerned.length === 0) return undefined;

  const own = refs.filter(({ name, before }) => before !== null && /^(HEAD$|refs\/(?!remotes\/))/.test(name));
  const tips = own.flatMap((ref) => ref.before?.match(/^\w+$/)?.[0] ?? []);
  const dropsCommits = (): boolean => {
    const kept = [after.head ?? [], ...(later ?? refsOf(after, folder))].flatMap((ref) =>
      typeof ref === "string" ? ref : /^refs\/(heads|tags)\//.test(ref[0] ?? "") ? (ref[1] ?? []) : [],
    );
    const input = asLines([...tips, ...kept.map((oid) => `^${oid}`)]);
    return reader(tips[0] ?? "").attempt(["rev-list", "-1", "--stdin"], { input }) !== "";
  };
  // `git add` and `git commit -a` replace staged content too, but by a later version of it.
  const unstages = before.head === after.head && entries.some(([, { wasStaged, isStaged }]) => wasStaged && !isStaged);
  const removesRef = own.some(({ name, after }) => after === null || name.startsWith("refs/tags/"));
  return {
    workTree: places.workTree,
    gitDir: places.gitDir,
    head: after.head,
    refs,
    index: entries.map(([name, { before, after, wasStaged }]) => ({ name, before, after, wasStaged })),
    stashes: concerned.length > 0 ? { before: before.stashes, concerned } : undefined,
    loses: unstages || removesRef || dropped.length > 0 || (tips.length > 0 && dropsCommits()),
  };
}

const refsOf = ({ refs }: RepositoryState, folder: string): Map<Bytes, Bytes> => new Map(readJsonContent(folder, refs));

const headOf = ({ branch, head }: RepositoryState): Bytes | null => (branch ? `ref: ${branch}` : head);

/** A remote-tracking branch tells where the remote is, which no undo changes. Only its deletion is taken back. */
function movedRefs(earlier: ReadonlyMap<Bytes, Bytes>, later: ReadonlyMap<Bytes, Bytes>): RefChange[] {
  return [...new Set([...earlier.keys(), ...later.keys()])]
    .map((name) => ({ name, before: earlier.get(name) ?? null, after: later.get(name) ?? null }))
    .filter(({ name, before, after }) => before !== after && name !== "refs/stash")
    .filter(({ name, after }) => after === null || !/^refs\/(remotes|prefetch)\//.test(name));
}
