import { basename } from "node:path";
import type { Entry, FileChange } from "../../store/history-format.ts";
import type { LoggedStep } from "../../store/steps.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import { isWithin } from "../../system/folders.ts";
import { chainsOf } from "../changes.ts";
import type { Contents } from "../contents.ts";
import { ABSENT, exists, isSame, roleOf } from "../entry.ts";
import { isKeyFile } from "../file-kinds.ts";
import type { Log } from "../log.ts";
import { mergeText } from "../merge.ts";
import { renamesIn } from "../renames.ts";

/** One file or link on two sides. A side on which it is missing is `absent`. */
export interface FileDiff {
  path: DiskPath;
  /** Differs from `path` after a rename. */
  oldPath: DiskPath;
  before: Entry;
  after: Entry;
  /** `private`: ignored by git, named like a key, or outside the project. Its content is shown only on request. */
  visibility: "shown" | "private" | "generated";
}

export function visibilityOf(
  change: Pick<FileChange, "path" | "before" | "after">,
  root: DiskPath | undefined,
): FileDiff["visibility"] {
  const { path, before, after } = change;
  if (roleOf(change) === "generated") return "generated";
  const isIgnored = [before, after].some(({ role }) => role !== undefined);
  return isIgnored || isKeyFile(basename(path)) || (root !== undefined && !isWithin(path, root)) ? "private" : "shown";
}

/**
 * What some steps did, and nothing else. An edit that the user made between two of them is on both sides, so that it
 * does not show. Where it cannot be, the file has one diff for each stretch between the user's edits.
 */
export function diffOfSteps(steps: readonly LoggedStep[], log: Log): FileDiff[] {
  const chains = chainsOf(steps.flatMap((step) => step.read().files));
  const changes = [...chains.values()].flatMap((chain) => withoutGaps(chain, log.contents));
  return asDiffs(changes, log.contents, log.root);
}

/** All that changed from after one step to after another, whoever did it. Without `from`, since the log's start. */
export function diffBetween(from: LoggedStep | undefined, to: LoggedStep, log: Log): FileDiff[] {
  const [first, last] = [Math.min(from?.position ?? 0, to.position), Math.max(from?.position ?? 0, to.position)];
  const between = log.steps.filter(({ position }) => position > first).flatMap((step) => step.read().files);
  const chains = chainsOf(between.filter(({ position }) => position > first && position <= last));
  const changes = [...chains.values()].flatMap((chain) => {
    const [before = ABSENT, change] = [chain[0]?.before, chain.at(-1)];
    if (!change) return [];
    return last === to.position ? { ...change, before } : { ...change, before: change.after, after: before };
  });
  return asDiffs(changes, log.contents, log.root);
}

/** For changes that are one to a path. Folders and git's own files are left out. */
export function asDiffs(all: readonly FileChange[], contents: Contents, root: DiskPath | undefined): FileDiff[] {
  const asFile = (entry: Entry): Entry => (entry.kind === "folder" ? ABSENT : entry);
  const changes = all
    .map((change) => ({ ...change, before: asFile(change.before), after: asFile(change.after) }))
    .filter(
      (change) =>
        roleOf(change) !== "git" &&
        !isSame(change.before, change.after) &&
        (exists(change.before) || exists(change.after)),
    );
  // A rename must not carry private content into a file that is shown, or hide a shown one.
  const byVisibility = Map.groupBy(changes, (change) => visibilityOf(change, root));
  const diffs = [...byVisibility].flatMap(([visibility, some]) => {
    const renames = new Map(
      visibility === "generated" ? [] : renamesIn(some, contents).map(([from, to]) => [to, from]),
    );
    const sources = new Set(renames.values());
    return some.flatMap((change): FileDiff[] => {
      const { path: oldPath, before } = renames.get(change) ?? change;
      return sources.has(change) ? [] : [{ path: change.path, oldPath, before, after: change.after, visibility }];
    });
  });
  return diffs.sort((a, b) => (a.path < b.path ? -1 : a.path > b.path ? 1 : 0));
}

/** Oldest first. */
function withoutGaps(chain: readonly FileChange[], contents: Contents): FileChange[] {
  const stretches: FileChange[] = [];
  for (const change of chain) {
    const earlier = stretches.at(-1);
    const before =
      earlier && (isSame(earlier.after, change.before) ? earlier.before : withEdits(earlier, change.before, contents));
    if (before) stretches.splice(-1, 1, { ...change, before });
    else stretches.push(change);
  }
  return stretches;
}

/** A stretch's start, with the edits in it that led from its end to `edited`. */
function withEdits({ before, after }: FileChange, edited: Entry, contents: Contents): Entry | undefined {
  if (before.kind !== "file" || after.kind !== "file" || edited.kind !== "file") return undefined;
  const [now, base, wanted] = [edited, after, before].map((entry) => contents.read(entry));
  const merged = now && base && wanted && mergeText(now, base, wanted, "clean");
  return merged && { ...contents.remember(merged), mode: before.mode, role: before.role };
}
