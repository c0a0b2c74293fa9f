import type { GitState } from "../../store/snapshot-format.ts";
import type { Step } from "../../store/step-format.ts";
import { type Bytes, follow, toText } from "../../system/byte-paths.ts";
import { Git } from "../git/client.ts";
import { presentState } from "../git/state.ts";
import { oneLine, refName } from "../summary.ts";
import { isSameEntry, type RepositorySpans, type Span } from "./combine.ts";

export interface GitPlan {
  /** Only the parts that are not yet as wanted. */
  wanted: GitState;
  packs: string[];
  /** Each as a sentence. */
  conflicts: string[];
}

/** What it takes to bring back refs, index entries and stashes. `interrupted` is as for `planFiles`. */
export function planGit(spans: RepositorySpans, interrupted: Step | undefined): GitPlan {
  const { repository, stashes, config, packs } = spans;
  const all: GitState = {
    repository,
    refs: [...spans.refs].map(([name, { wanted }]) => ({ name, value: wanted })),
    index: [...spans.index.values()].map(({ wanted }) => wanted),
    stashes,
    config,
  };
  const now = presentState(all)?.state;
  // The repository may be among the files that come back.
  if (!now) return { wanted: all, packs, conflicts: [] };

  const settled = interrupted?.git.find(({ before }) => before.repository.gitDir === repository.gitDir)?.before;
  const settledIndex = new Map(settled?.index.map((entry) => [entry.path, entry]));
  const conflicts: string[] = [];
  const refs = all.refs.filter(({ name, value }, at) => {
    const [span, present] = [spans.refs.get(name), now.refs[at]?.value];
    if (!span || present === value) return false;
    // The steps did not move it. It is there to show that they belong to another commit.
    const isOnlyChecked = span.wanted === span.expected;
    const isSettled =
      interrupted && (isOnlyChecked || settled?.refs.some((ref) => ref.name === name && ref.value === present));
    if (!isSettled && hasChanged(span, present === span.expected)) {
      conflicts.push(
        name === "HEAD" ? "HEAD has moved since" : `${refName(name)} has newer commits, or was moved since`,
      );
    }
    return !isOnlyChecked;
  });
  const index = all.index.filter((entry, at) => {
    const [span, present] = [spans.index.get(entry.path), now.index[at]];
    if (!span || isSameEntry(present, entry)) return false;
    const isSettled = settledIndex.has(entry.path) && isSameEntry(present, settledIndex.get(entry.path));
    if (!isSettled && hasChanged(span, isSameEntry(present, span.expected))) {
      conflicts.push(`${oneLine(toText(entry.path))} has been staged or unstaged since`);
    }
    return true;
  });
  if (!interrupted) conflicts.push(...inOtherWorktrees(all.repository, refs));
  const holds = (state: GitState, oid: string): boolean => !!state.stashes?.stack.some((stash) => stash.oid === oid);
  const concerned = stashes?.concerned.filter((oid) => holds(all, oid) !== holds(now, oid)) ?? [];
  const wanted = {
    ...all,
    refs,
    index,
    stashes: stashes && concerned.length > 0 ? { ...stashes, concerned } : undefined,
  };
  return { wanted, packs, conflicts };
}

export const changesGit = ({ wanted: { refs, index, stashes } }: GitPlan): boolean =>
  refs.length + index.length > 0 || stashes !== undefined;

const hasChanged = ({ expected, hasGap }: Span<unknown>, isAsExpected: boolean): boolean =>
  hasGap || (expected !== undefined && !isAsExpected);

/** To move or take a branch that another worktree is on would change that worktree. */
function inOtherWorktrees(repository: GitState["repository"], refs: GitState["refs"]): string[] {
  if (refs.length === 0) return [];
  const names = refs.map(({ name, value }): Bytes => (name === "HEAD" ? (value?.slice("ref: ".length) ?? "") : name));
  const listing = new Git(repository).attempt(["worktree", "list", "--porcelain"]) ?? "";
  return [...listing.matchAll(/^worktree (.*)\nHEAD \w+\nbranch (.*)$/gm)].flatMap(([, path = "", branch = ""]) => {
    const isOther = ![undefined, repository.workTree, repository.gitDir].includes(follow("/", path));
    return isOther && names.includes(branch) ? `${refName(branch)} is checked out in ${oneLine(toText(path))}` : [];
  });
}
