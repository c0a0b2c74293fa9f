import type { Config } from "../../config/config.ts";
import type { Bytes } from "../../system/byte-paths.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import type { Stash, Unsaved } from "../history-format.ts";

// Version 1 of what undo stores, as far as the migration reads it. All paths are absolute.
//
// `steps-v1/calls/` has a `ReleasedCall` for each call that has begun. Each project has a folder beside it, with `project`
// (its path), `steps/<time>-<id>.json`, `content/` (whole files by SHA-256) and `links/`.
// `snapshots-v1/<time>-<id>-<bytes>/` has `about.json`, `contents.json`, numbered files and `<number>.pack`.

interface ReleasedAttributes {
  mode?: number | undefined;
  uid?: number;
  gid?: number;
  modified?: number;
  identity?: string;
  leftOut?: Unsaved | undefined;
  role?: "generated" | "operation" | undefined;
}

export interface ReleasedFile extends ReleasedAttributes {
  kind: "file";
  size: number;
  changed?: number;
  /** Its SHA-256. The content itself was stored only for the start of a change. */
  hash?: string | undefined;
  /** Where its content is, if not under its hash, and whether that is a hard link. */
  stored?: string;
  linked?: boolean;
  /** The id of a git object with the same bytes. */
  blob?: string;
}

export type ReleasedEntry =
  | ReleasedFile
  | ({ kind: "link"; target: Bytes } & ReleasedAttributes)
  | ({ kind: "folder" | "absent" } & ReleasedAttributes);

/** `after` is missing where nobody saw the end of the step. */
export interface ReleasedChange {
  path: DiskPath;
  before: ReleasedEntry;
  after?: ReleasedEntry | undefined;
  role?: ReleasedAttributes["role"];
}

export interface ReleasedIndexEntry {
  path: Bytes;
  stages: string[];
  intentToAdd?: boolean;
}

export interface ReleasedGitState {
  repository: { gitDir: DiskPath; workTree: DiskPath };
  index: ReleasedIndexEntry[];
  /** `HEAD` and its branch are among them even if they did not move. */
  refs: { name: Bytes; value: Bytes | null }[];
  stashes?: { stack: Stash[]; concerned: string[] };
  /** A deleted branch's settings. */
  config?: [key: Bytes, value: Bytes][];
}

/** Both ends list the same refs and index entries. `pack` has the objects that only `before` needs. */
export interface ReleasedGitChange {
  before: ReleasedGitState;
  after?: ReleasedGitState;
  pack?: string;
  loses: boolean;
}

export interface ReleasedOrigin {
  kind: "shell" | "write" | "save" | "undo";
  command: string;
  cwd: DiskPath;
  started: number;
  agent?: string;
  prompt?: string;
}

export interface ReleasedStep extends ReleasedOrigin {
  changes: ReleasedChange[];
  git: ReleasedGitChange[];
  doubt?: "late" | "overlapped" | "unconfirmed";
  /** What an undo was asked for, until it had finished. */
  unfinished?: { ids: string[]; file?: DiskPath };
}

export interface ReleasedCheckpoint {
  time: number;
  /** All that git could not give back; outside git, everything. */
  files: Record<DiskPath, ReleasedEntry>;
  repository?: {
    gitDir: DiskPath;
    /** Of the git folder. */
    identity?: string;
    head: string | null;
    branch: Bytes | null;
    entries: (ReleasedIndexEntry & { committed?: string })[];
    /** With `refs/stash`. */
    branches: Record<Bytes, string>;
    stashes: Stash[];
  };
}

export interface ReleasedCall extends ReleasedOrigin {
  project: DiskPath;
  settings: Partial<Config["undo"]>;
  checkpoint?: ReleasedCheckpoint;
  named: { files: Record<DiskPath, ReleasedEntry>; trees: DiskPath[]; git: ReleasedGitChange[] };
  inBackground?: boolean;
}

export interface SnapshotAbout {
  command: string;
  cwd: DiskPath;
}

export interface SnapshotContents {
  entries: (ReleasedEntry & { path: DiskPath })[];
  git: ReleasedGitState[];
  /** Folders that can be regenerated. */
  skipped: DiskPath[];
}
