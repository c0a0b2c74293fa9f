import type { GitState, Stash } from "../../store/snapshot-format.ts";
import type { FileState, IndexEntry, Role, Step } from "../../store/step-format.ts";
import type { StoredStep } from "../../store/steps.ts";
import type { Bytes } from "../../system/byte-paths.ts";
import { isWithin } from "../../system/folders.ts";
import { isSame } from "../file-state.ts";
import { indexValue } from "../git/state.ts";

/** What several steps did to one file, ref or index entry. */
export interface Span<Value> {
  /** Before the first of them. */
  wanted: Value;
  /** After the last, if anybody saw that. */
  expected: Value | undefined;
  /** Something else changed it between two of them. */
  hasGap: boolean;
  first: TimedStep;
  last: TimedStep;
}

export type TimedStep = Step & Pick<StoredStep, "time" | "folder">;

export interface RepositorySpans extends Pick<GitState, "repository" | "stashes"> {
  refs: Map<Bytes, Span<Bytes | null>>;
  index: Map<Bytes, Span<IndexEntry>>;
  config: [Bytes, Bytes][];
  /** Absolute. */
  packs: string[];
}

export type FileSpan = Span<FileState> & { role?: Role | undefined };

export interface Combined {
  files: Map<Bytes, FileSpan>;
  repositories: RepositorySpans[];
}

/** The sum of several steps, or only of what they did to one file or folder. */
export function combineSteps(stored: readonly StoredStep[], only: Bytes | undefined): Combined {
  const steps = stored.map(({ read, time, folder }) => ({ ...read(), time, folder }));
  const files: Combined["files"] = new Map();
  const repositories = new Map<Bytes, RepositorySpans>();
  for (const step of steps.sort((a, b) => a.started - b.started)) {
    for (const { path, before, after, role } of step.changes) {
      if (only && !isWithin(path, only)) continue;
      files.set(path, { ...extended(files.get(path), step, [before, after], isSame), role: only ? undefined : role });
    }
    for (const { before, after, pack } of only ? [] : step.git) {
      const { repository } = before;
      const empty: RepositorySpans = { repository, refs: new Map(), index: new Map(), config: [], packs: [] };
      const spans = repositories.get(repository.gitDir) ?? empty;
      repositories.set(repository.gitDir, spans);
      for (const [at, { name, value }] of before.refs.entries()) {
        spans.refs.set(name, extended(spans.refs.get(name), step, [value, after?.refs[at]?.value], Object.is));
      }
      for (const [at, entry] of before.index.entries()) {
        spans.index.set(
          entry.path,
          extended(spans.index.get(entry.path), step, [entry, after?.index[at]], isSameEntry),
        );
      }
      spans.stashes = combinedStashes(spans.stashes, before.stashes);
      spans.config.push(...(before.config ?? []));
      if (pack) spans.packs.push(`${step.folder}/${pack}`);
    }
  }
  return { files, repositories: [...repositories.values()] };
}

export const isSameEntry = (a: IndexEntry | undefined, b: IndexEntry | undefined): boolean =>
  indexValue(a) === indexValue(b);

function extended<Value>(
  span: Span<Value> | undefined,
  step: TimedStep,
  [before, after]: [Value, Value | undefined],
  same: (a: Value, b: Value) => boolean,
): Span<Value> {
  if (!span) return { wanted: before, expected: after, hasGap: false, first: step, last: step };
  if (step.time < span.last.time) return span;
  // Calls that ran at the same time each hold some of the other's changes.
  const follows = step !== span.last && step.started >= span.last.time - 1 / 1000;
  const hasGap = span.hasGap || (follows && span.expected !== undefined && !same(span.expected, before));
  return { ...span, expected: after, hasGap, last: step };
}

/** A stash that was made between the steps belongs on top of those from before them. */
function combinedStashes(earlier: GitState["stashes"], later: GitState["stashes"]): GitState["stashes"] {
  if (!earlier || !later) return earlier ?? later;
  const isNew = ({ oid }: Stash): boolean =>
    !earlier.concerned.includes(oid) && !earlier.stack.some((stash) => stash.oid === oid);
  return {
    stack: [...later.stack.filter(isNew), ...earlier.stack],
    concerned: [...new Set([...earlier.concerned, ...later.concerned])],
  };
}
