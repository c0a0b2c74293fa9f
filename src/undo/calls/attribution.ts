import type { Difference, FileChange, Position, RepositoryChange, Step } from "../../store/history-format.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import { isWithin } from "../../system/folders.ts";

// Who made a change, where calls ran at the same time. Nothing here does I/O.

/** A call, or the step of one. */
export type Claimant = Pick<Step, "kind" | "writes">;

/** How closely a call names a path: 0 if not at all. A write tool's word is certain. */
function closeness({ kind, writes = [] }: Claimant, path: DiskPath): number {
  if (kind === "write") return writes.includes(path) ? Infinity : 0;
  return writes.reduce((most, name) => (isWithin(path, name) ? Math.max(most, name.length) : most), 0);
}

/** A write tool changes only the files that it names, and the folders that they need. */
export const mayHaveMade = (call: Claimant, { path }: FileChange): boolean =>
  call.kind !== "write" || closeness(call, path) > 0;

export const isEmpty = ({ files, git }: Difference): boolean => files.length + git.length === 0;

export const joined = (first: Difference, second: Difference): Difference => ({
  files: [...first.files, ...second.files],
  git: [...first.git, ...second.git],
});

/** The part of a difference that passes `takes`, and the rest. Only a call that runs programs changes git's state. */
export function divide(
  { files, git }: Difference,
  takes: (change: FileChange) => boolean,
  takesGit: boolean,
): [taken: Difference, left: Difference] {
  return [
    { files: files.filter(takes), git: takesGit ? git : [] },
    { files: files.filter((change) => !takes(change)), git: takesGit ? [] : git },
  ];
}

export interface Settlement {
  /** What belongs to the call. */
  won: Difference;
  /** The other step's changes from now on. Undefined if they stay as they are. */
  left: Difference | undefined;
}

/**
 * A call that began at `since` has turned out to be running while another step got its changes. What it alone names
 * becomes its own, as does all that was taken for the user's. What either may have made is in both, and marked.
 */
export function settle(call: Claimant, since: Position, other: Claimant & Difference): Settlement {
  const ownerOf = ({ path, position, isShared, together }: FileChange): "call" | "other" | "both" => {
    if (position <= since || other.kind === "undo" || other.kind === "redo") return "other";
    const [mine, theirs] = [closeness(call, together ?? path), closeness(other, together ?? path)];
    if (call.kind === "write" && mine === 0) return "other";
    if (other.kind === "user") return "call";
    if (mine === theirs) return mine === Infinity && !isShared ? "other" : "both";
    return mine > theirs ? "call" : "other";
  };
  const contestsGit = call.kind !== "write" && other.kind !== "undo" && other.kind !== "redo";
  const gitOwner = ({ position }: RepositoryChange): "call" | "other" | "both" => {
    if (position <= since || !contestsGit) return "other";
    const [mine, theirs] = [runsGit(call), runsGit(other)];
    return other.kind === "user" || (mine && !theirs) ? "call" : theirs && !mine ? "other" : "both";
  };
  const without = <Change>(changes: readonly Change[], owner: (change: Change) => string, loser: string): Change[] =>
    changes.flatMap((change) =>
      owner(change) === loser ? [] : owner(change) === "both" ? { ...change, isShared: true } : change,
    );
  const won = { files: without(other.files, ownerOf, "other"), git: without(other.git, gitOwner, "other") };
  const left = { files: without(other.files, ownerOf, "call"), git: without(other.git, gitOwner, "call") };
  return { won, left: isEmpty(won) ? undefined : left };
}

/** A line that runs git names the git folder among its writes. */
const runsGit = ({ writes = [] }: Claimant): boolean => writes.some((path) => path.endsWith("/.git"));
