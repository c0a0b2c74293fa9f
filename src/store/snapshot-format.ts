import type { Bytes } from "../system/byte-paths.ts";

// Version 1: a folder per snapshot, named `<time>-<id>-<bytes>`. It holds `about.json`, `contents.json`, each file's
// content at `storedPath`, and each git state's objects as `<index>.pack`. It is written under a name
// that ends in `.part` and then renamed, so a snapshot is either whole or not there.

export const SNAPSHOTS_AREA = "snapshots-v1";

/** A link into a small folder costs much less than one into a large folder, whose blocks are searched name by name. */
const FILES_PER_FOLDER = 64;

/** Where a snapshot keeps the content of the entry at `index`. */
export const storedPath = (folder: string, index: number): string =>
  `${folder}/${Math.floor(index / FILES_PER_FOLDER)}/${index % FILES_PER_FOLDER}`;

export interface About {
  command: string;
  /** What it holds, in a few words. */
  summary: string;
  cwd: Bytes;
  /** The deepest folder that contains everything in it. */
  within: Bytes;
}

export interface Contents {
  entries: Entry[];
  git: GitState[];
  /** Folders that were left out because they can be regenerated. */
  skipped: Bytes[];
}

export interface Attributes {
  mode: number;
  uid: number;
  gid: number;
  modified: number;
}

export type FileEntry = { kind: "file"; path: Bytes; size: number; linked: boolean } & Attributes;

export type Entry =
  | FileEntry
  | ({ kind: "folder"; path: Bytes } & Attributes)
  | ({ kind: "link"; path: Bytes; target: Bytes } & Attributes)
  | { kind: "absent"; path: Bytes };

export interface Repository {
  gitDir: Bytes;
  workTree: Bytes;
  indexFile?: Bytes | undefined;
}

export interface Stash {
  oid: string;
  message: Bytes;
}

/** The part of a repository that a command changes. */
export interface GitState {
  repository: Repository;
  /** For each path, `<mode> <oid> <stage>` of its index entries; none if it is not in the index. */
  index: { path: Bytes; stages: string[]; intentToAdd?: boolean }[];
  /** `value` is an object id, `ref: <name>`, or null if there is no such ref. */
  refs: { name: Bytes; value: Bytes | null }[];
  /** The whole stack, newest first, and the ids whose presence or absence is to be brought back. */
  stashes?: { stack: Stash[]; concerned: string[] } | undefined;
  /** A deleted branch's settings, as key and value. */
  config?: [Bytes, Bytes][] | undefined;
}
