import type { IndexChange, IndexEntry, RefChange, RepositoryChange, Stash } from "../../store/history-format.ts";
import { type Bytes, toText } from "../../system/byte-paths.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import { indexValue, NOT_IN_INDEX } from "../git/index-entries.ts";
import { oneLine, refName } from "../words.ts";

/** All that planning may ask about a repository as it is now. */
export interface RepositoryNow {
  head: string | null;
  /** With `HEAD`. */
  refs: ReadonlyMap<Bytes, Bytes>;
  index: ReadonlyMap<Bytes, IndexEntry>;
  stashes: readonly Stash[];
  /** The branches that other worktrees are on, with their folders. */
  elsewhere: ReadonlyMap<Bytes, Bytes>;
  /** A remote branch to which a commit was pushed that `from` has and `to` has not. */
  pushedTo(from: string, to: string | null): Bytes | undefined;
}

export interface GitPlan {
  workTree: DiskPath;
  gitDir: DiskPath;
  /** Only the parts that are not yet as wanted: `before` is the present, and `after` what is wanted. */
  refs: Required<RefChange>[];
  index: Required<IndexChange>[];
  stashes?: { now: Stash[]; wanted: Stash[]; concerned: string[] } | undefined;
  /** Each as a sentence. */
  overlaps: string[];
}

export const changesGit = ({ refs, index, stashes }: GitPlan): boolean => refs.length + index.length > 0 || !!stashes;

/** What several changes did to one ref or index entry. */
interface Span<Value> {
  wanted: Value;
  /** Undefined if nobody saw the end. */
  expected: Value | undefined;
  /** Something else changed it between two of them. */
  hasGap: boolean;
  wasStaged?: boolean | undefined;
}

/**
 * What it takes to bring back one repository's refs, index entries and stashes. It is pure.
 * Without `now`, the repository is among the files that come back.
 */
export function planGit(all: readonly RepositoryChange[], now: RepositoryNow | undefined): GitPlan | undefined {
  const changes = [...new Map(all.map((change) => [change.position, change])).values()].sort(
    (a, b) => a.position - b.position,
  );
  const last = changes.at(-1);
  if (!last) return undefined;
  const plan: GitPlan = { workTree: last.workTree, gitDir: last.gitDir, refs: [], index: [], overlaps: [] };
  const isNewer = <Value>({ expected, hasGap }: Span<Value>, present: Value, key: (value: Value) => unknown): boolean =>
    now !== undefined && (hasGap || (expected !== undefined && key(expected) !== key(present)));

  const refSpans = spansOf<Bytes | null>(
    changes.flatMap(({ refs }) => refs),
    String,
  );
  for (const [name, span] of refSpans) {
    const present = now?.refs.get(name) ?? null;
    // The remote may have had that branch again since.
    if (now && (present === span.wanted || (name.startsWith("refs/remotes/") && present && span.wanted))) continue;
    plan.refs.push({ name, before: present, after: span.wanted });
    if (isNewer(span, present, String)) {
      plan.overlaps.push(
        name === "HEAD" ? "HEAD has moved since" : `${refName(name)} has newer commits, or was moved since`,
      );
    }
    const base = span.wanted ?? refSpans.get("HEAD")?.wanted?.replace("ref: ", "") ?? null;
    const remote = name.startsWith("refs/heads/") && present && now?.pushedTo(present, base);
    if (remote)
      plan.overlaps.push(`${refName(name)} would be put behind a commit that is already pushed to ${refName(remote)}`);
    const branch = name === "HEAD" ? (span.wanted?.replace("ref: ", "") ?? "") : name;
    const folder = now?.elsewhere.get(branch);
    if (folder) plan.overlaps.push(`${refName(branch)} is checked out in ${oneLine(toText(folder))}`);
  }

  const hasMoved = now !== undefined && last.head !== undefined && last.head !== now.head;
  const movedHead = changes.some(({ refs, head }) => refs.some(({ name, after }) => name === "HEAD" || after === head));
  for (const [name, span] of spansOf(
    changes.flatMap(({ index }) => index),
    indexValue,
  )) {
    const present = now?.index.get(name) ?? NOT_IN_INDEX;
    if (now && indexValue(present) === indexValue(span.wanted)) continue;
    // What the steps staged has been committed since, and to unstage it would stage its reverse.
    if (hasMoved && !movedHead && !span.wasStaged) continue;
    plan.index.push({ name, before: present, after: span.wanted, wasStaged: true });
    if (isNewer(span, present, indexValue))
      plan.overlaps.push(`${oneLine(toText(name))} has been staged or unstaged since`);
  }
  const takesHeadBack = plan.index.length > 0 || plan.refs.some(({ name }) => name === "HEAD");
  if (hasMoved && movedHead && takesHeadBack && plan.overlaps.length === 0) plan.overlaps.push("HEAD has moved since");
  return { ...plan, stashes: stashesFor(changes, now?.stashes) };
}

function spansOf<Value>(
  changes: readonly { name: Bytes; before: Value; after?: Value; wasStaged?: boolean }[],
  key: (value: Value) => unknown,
): Map<Bytes, Span<Value>> {
  const spans = new Map<Bytes, Span<Value>>();
  for (const { name, before, after, wasStaged } of changes) {
    const span = spans.get(name) ?? { wanted: before, expected: undefined, hasGap: false, wasStaged };
    const hasGap = span.hasGap || (span.expected !== undefined && key(span.expected) !== key(before));
    spans.set(name, { ...span, expected: after, hasGap });
  }
  return spans;
}

/** Each stash gets its old place, and those that were made since stay on top. */
function stashesFor(changes: readonly RepositoryChange[], present: readonly Stash[] = []): GitPlan["stashes"] {
  const holds = (stack: readonly Stash[], oid: string): boolean => stack.some((stash) => stash.oid === oid);
  const all = new Set<string>();
  let saved: Stash[] = [];
  for (const { before, concerned } of changes.flatMap(({ stashes }) => stashes ?? [])) {
    saved = [...before.filter(({ oid }) => !all.has(oid) && !holds(saved, oid)), ...saved];
    for (const oid of concerned) all.add(oid);
  }
  const concerned = [...all].filter((oid) => holds(saved, oid) !== holds(present, oid));
  const wanted = [
    ...present.filter(({ oid }) => !holds(saved, oid) && !all.has(oid)),
    ...saved.filter(({ oid }) => all.has(oid) || holds(present, oid)),
  ];
  return concerned.length > 0 ? { now: [...present], wanted, concerned } : undefined;
}
