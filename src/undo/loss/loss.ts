import type { Unsaved } from "../../store/history-format.ts";
import type { Bytes } from "../../system/byte-paths.ts";

/** A path that a command would delete or overwrite. */
export interface Target {
  path: Bytes;
  /** A folder goes with all that is in it. */
  recursive?: boolean;
  /** The command removes the name and does not write to the file, so a hard link keeps its content. */
  unlinked?: boolean | undefined;
  /** If nothing is there now, an undo removes what the command put there. */
  mayAppear?: boolean;
  /** The call runs even if this cannot be saved. */
  isOptional?: boolean;
  /** The line only mentions it, so it is saved within narrow bounds. */
  isWatched?: boolean;
  /** It is only seen, for this reason. */
  unsaved?: Unsaved | undefined;
}

export interface Loss {
  files: Target[];
  /** The tops of the repositories in which git discards work. Only a checkpoint can tell what that is. */
  discardsInGit?: Bytes[];
}

/** Where a command runs. */
export interface Site {
  cwd: Bytes;
  /** As `NAME=value`, on top of rtk's own environment. */
  assignments: readonly Bytes[];
  /** All of the command's standard input. */
  input(): Bytes;
  inspect: Inspect;
}

/** Called with every command that is looked at. Throws `Denied` to refuse it. */
export type Inspect = (argv: readonly Bytes[], cwd: Bytes) => void;

export class Denied extends Error {}

/** Where a line starts. */
export const siteAt = (cwd: Bytes, inspect: Inspect): Site => ({ cwd, assignments: [], input: () => "", inspect });

/** For commands that start other commands. */
export type LossOf = (argv: readonly Bytes[], site: Site) => Loss;

export const NO_LOSS: Loss = { files: [] };

export const combine = (losses: readonly Loss[]): Loss => ({
  files: losses.flatMap((loss) => loss.files),
  discardsInGit: losses.flatMap((loss) => loss.discardsInGit ?? []),
});

/** For a command that may leave some of the files in place. */
export const uncertain = (loss: Loss): Loss => ({
  ...loss,
  files: loss.files.map((file) => ({ ...file, unlinked: false })),
});
