import type { GitState } from "../../store/snapshot-format.ts";
import type { LeftOut } from "../../store/step-format.ts";
import type { Bytes } from "../../system/byte-paths.ts";

/** A path that a command would delete or overwrite. */
export interface Target {
  path: Bytes;
  /** A folder goes with all that is in it. */
  recursive?: boolean;
  /** The command removes the name and does not write to the file, so a hard link keeps its content. */
  unlinked?: boolean;
  /** If nothing is there now, an undo removes what the command put there. */
  mayAppear?: boolean;
  /** The call runs even if this cannot be saved. */
  isOptional?: boolean;
  /** It is only noted, as not saved for this reason. */
  leftOut?: LeftOut | undefined;
}

export interface GitLoss {
  state: GitState;
  /** The objects that only this state keeps alive, as input for `git pack-objects --revs`. */
  revisions: string[];
}

export interface Loss {
  files: Target[];
  git?: GitLoss[];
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
  git: losses.flatMap((loss) => loss.git ?? []),
});

/** For a command that may leave some of the files in place. */
export const uncertain = (loss: Loss): Loss => ({
  ...loss,
  files: loss.files.map((file) => ({ ...file, unlinked: false })),
});
