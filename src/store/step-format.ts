import type { Config } from "../config/config.ts";
import type { Bytes } from "../system/byte-paths.ts";
import type { GitState, Stash } from "./snapshot-format.ts";

// Version 1. `calls/` holds a `CallRecord` for each call that has begun. Each project has a folder beside it, with
// `project` (its path), `steps/<time>-<id>.json`, `checkpoint.json` (its latest), `content/` (by SHA-256) and `links/`.
// Every file is written under another name and then renamed, so it is either whole or not there.

export const STEPS_AREA = "steps-v1";

/** Why a file's content was not saved, or a folder not looked into. */
export type LeftOut = "cache" | "excluded" | "large" | "many" | "repository" | "room" | "time" | "unreadable" | "busy";

/** `generated`: ignored by git, and named like build output. `operation`: git's notes on a merge or rebase. */
export type Role = "generated" | "operation";

/** What only git told of has no owner, times or identity. */
interface Attributes {
  mode?: number | undefined;
  uid?: number;
  gid?: number;
  modified?: number;
  /** The inode and its time of birth, which a rename keeps. */
  identity?: string;
  leftOut?: LeftOut | undefined;
  role?: Role | undefined;
}

export interface RegularFile extends Attributes {
  kind: "file";
  size: number;
  /** The time of the inode's last change. */
  changed?: number;
  hash?: string | undefined;
  /** Where its content is in the project's folder, if not under its hash. */
  stored?: string;
  /** That is a hard link, which changes if the file outlives its deletion. */
  linked?: boolean;
  /** The id of a git object with the same bytes. */
  blob?: string;
}

export type FileState =
  | RegularFile
  | ({ kind: "folder" } & Attributes)
  | ({ kind: "link"; target: Bytes } & Attributes)
  | ({ kind: "absent" } & Attributes);

/** By absolute path. */
export type FileStates = Record<Bytes, FileState>;

export type IndexEntry = GitState["index"][number];

export interface RepositoryState {
  gitDir: Bytes;
  identity: string | undefined;
  /** The commit and the branch of `HEAD`. */
  head: string | null;
  branch: Bytes | null;
  /** Each path at which `HEAD`, the index and the file do not all agree, with `<mode> <oid>` as committed. */
  entries: (IndexEntry & { committed: string | undefined })[];
  branches: Record<Bytes, string>;
  branchSettings: GitState["config"];
  stashes: Stash[];
}

/** Which tracked files git cannot vouch for. It holds until the index is written again. */
export interface IndexScan {
  stamp: string;
  time: number;
  /** Their blobs would not give them back as they are. */
  inexact: Bytes[];
  /** To be looked at by the next scan, however old. */
  watched: Bytes[];
  /** The name in the index from which on no file has been looked at yet. */
  resumeAt?: Bytes | undefined;
}

export interface Checkpoint {
  time: number;
  /** All that git could not give back; outside git, everything. */
  files: FileStates;
  /** Some paths are not even named in `files`. */
  partial: boolean;
  repository?: RepositoryState | undefined;
  scan?: IndexScan | undefined;
  /** When git last ran out of time here. */
  gitWasSlow?: number | undefined;
}

/** `after` is absent where nobody saw the end of the step. */
export interface Change {
  path: Bytes;
  before: FileState;
  after?: FileState | undefined;
  role?: Role | undefined;
}

export interface GitChange {
  before: GitState;
  after?: GitState | undefined;
  /** Where the objects that only `before` needs are, in the project's folder. */
  pack?: string | undefined;
  /** Commits, stashes or staged content went out of reach. */
  loses: boolean;
}

/** What a command names for destruction, or a write tool for writing. */
export interface NamedSave {
  files: FileStates;
  /** The folders among them that are there with all that they hold. */
  trees: Bytes[];
  git: GitChange[];
}

export interface Origin {
  kind: "shell" | "write" | "save" | "undo";
  command: string;
  cwd: Bytes;
  started: number;
  agent?: string | undefined;
  /** The same for all calls that one prompt of the user's led to. */
  prompt?: string | undefined;
}

export interface Step extends Origin {
  changes: Change[];
  git: GitChange[];
  /**
   * Why it may hold more than the call did. `late`: it ended at the next call or at an undo. `overlapped`: another call
   * ran meanwhile. `unconfirmed`: the call may never have run.
   */
  doubt?: "late" | "overlapped" | "unconfirmed" | undefined;
  /** The folder that holds all its changes, if that is not of its project. */
  elsewhere?: Bytes | undefined;
  /** What an undo was asked for, until it has finished. */
  unfinished?: { ids: string[]; file?: Bytes | undefined } | undefined;
}

export interface CallRecord extends Origin {
  project: Bytes;
  settings: Config["undo"];
  checkpoint?: Checkpoint | undefined;
  named: NamedSave;
  /** The agent reports its end while it still runs. */
  inBackground?: boolean | undefined;
}
