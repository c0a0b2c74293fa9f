import type { Bytes } from "../system/byte-paths.ts";
import type { DiskPath } from "../system/disk-path.ts";

// Version 2 of what undo stores. docs/undo-model.md explains the terms and names the files.

export const HISTORY_AREA = "history-v2";

/** A path as it is stored: from the project's top, so that the project can move, and absolute only outside it. */
export type StoredPath = Bytes & { readonly brand: "StoredPath" };

/** The id that git would give these bytes as a blob, so that a saved file and a clean one compare without being read. */
export type ContentId = string;

/** A place in the log. Each is higher than the last, whatever the clock does, and near the time in microseconds. */
export type Position = number;

/** Why a file is only seen, or a folder not looked at. */
export type Unsaved =
  | "cache"
  | "excluded"
  | "large"
  | "many"
  | "room"
  | "time"
  | "unreadable"
  | "busy"
  | "repository"
  | "pruned"
  | "damaged";

/** `ignored` by git; `generated`, which is ignored and named like build output; or one of `git`'s own files. */
export type Role = "ignored" | "generated" | "git";

/** An entry that only git told of has no owner, times or identity. */
interface Attributes {
  mode?: number | undefined;
  uid?: number;
  gid?: number;
  modified?: number;
  /** The inode and its time of birth, which a rename keeps. */
  identity?: string;
  role?: Role | undefined;
  unsaved?: Unsaved | undefined;
}

export interface FileEntry extends Attributes {
  kind: "file";
  size: number;
  /** The time of the inode's last change. */
  changed?: number;
  content?: ContentId | undefined;
  /** The file was clean, so git has its content, and the store need not. */
  isInGit?: boolean;
  /** A whole copy or clone, by its name in the history's folder. */
  held?: string | undefined;
  /** `held` is a hard link, which changes if the file outlives its deletion. */
  isLinked?: boolean;
  /** Sizes and times of a SQLite database's journals. `content` is the database with the journals applied. */
  journals?: string | undefined;
}

export interface FolderEntry extends Attributes {
  kind: "folder";
  /** In a state, the id of the folder's `FolderRecord`. */
  record?: ContentId | undefined;
  /** It holds tracked files, and its record has only what git has listed. */
  isPartial?: boolean | undefined;
  /** For a repository's `objects` folder, the name under which the history keeps links to its files. */
  keptObjects?: string | undefined;
}

/** What is at a path. `unknown` is the end of a change that nobody saw. */
export type Entry =
  | FileEntry
  | FolderEntry
  | ({ kind: "link"; target: Bytes } & Attributes)
  | ({ kind: "absent" | "unknown" } & Attributes);

/** By name. In a repository, a name that is missing is as git has it: clean, or absent. */
export type FolderRecord = [name: Bytes, entry: Entry][];

export type IndexFlag = "intent-to-add" | "skip-worktree" | "assume-unchanged";

export interface IndexEntry {
  /** `<mode> <oid> <stage>` for each stage; none if the path is not in the index. */
  stages: string[];
  flags?: IndexFlag[] | undefined;
}

/** A path, from its repository's top, at which `HEAD`, the index and the file are not known to agree. */
export interface TrackedPath extends IndexEntry {
  name: Bytes;
  /** `<mode> <oid>` in `HEAD`. */
  committed?: string | undefined;
}

export interface Stash {
  oid: string;
  message: Bytes;
}

export interface RepositoryState {
  workTree: StoredPath;
  gitDir: StoredPath;
  /** Differs from `gitDir` in a linked worktree. */
  commonDir: StoredPath;
  /** Of the `objects` folder, which tells a repository from another in its place. */
  identity: string | undefined;
  /** The commit and the branch of `HEAD`. */
  head: string | null;
  branch: Bytes | null;
  /** What `git status` lists. */
  changed: TrackedPath[];
  /** A `TrackedPath[]` of the files with index flags, and those that their blobs would not give back as they are. */
  unvouched?: ContentId | undefined;
  /** A `[name, oid][]` of all refs. */
  refs: ContentId;
  stashes: Stash[];
  /** Changes with any of git's own files. While it is the same, so are the refs. */
  stamp: string;
}

/** A project at one moment. */
export interface State {
  /** The project's top as `""`, and the git folders that lie outside it. */
  roots: [StoredPath, Entry][];
  repositories: RepositoryState[];
}

export interface FileChange<Path = DiskPath> {
  path: Path;
  /** The checkpoint that saw it. A call that outlasts several may change one path in each. */
  position: Position;
  before: Entry;
  after: Entry;
  /** The database or folder that this file must come back with. Its unchanged files are listed too. */
  together?: Path | undefined;
  /** The file is older than the step, and came from a place that rtk does not see. */
  wasMovedIn?: boolean;
  /** Only the call's named save saw it. */
  isNamed?: boolean;
  /** Another call ran at the same time, and either may have made it. */
  isShared?: boolean;
}

/** A value is an object id, `ref: <name>`, or null where there is no such ref. `after` is undefined if nobody saw it. */
export interface RefChange {
  name: Bytes;
  before: Bytes | null;
  after?: Bytes | null;
}

export interface IndexChange {
  name: Bytes;
  before: IndexEntry;
  after?: IndexEntry;
  /** `before` differed from the commit. */
  wasStaged: boolean;
}

export interface RepositoryChange<Path = DiskPath> {
  workTree: Path;
  gitDir: Path;
  position: Position;
  /** The commit at which `HEAD` was left; undefined if nobody saw it. */
  head?: string | null;
  refs: RefChange[];
  index: IndexChange[];
  /** The whole stack before, newest first, and the ids of the stashes that came or went. */
  stashes?: { before: Stash[]; concerned: string[] } | undefined;
  /** Commits, tags, stashes or staged content went out of reach. */
  loses: boolean;
  isShared?: boolean;
}

/** `tool` is any other tool of an agent's, `save` is `rtk save`, and `user` what changed between calls. */
export type StepKind = "shell" | "write" | "tool" | "save" | "user" | "undo" | "redo";

/** Who made a change. */
export interface Origin<Path = DiskPath> {
  kind: StepKind;
  command: string;
  cwd: Path;
  agent?: string | undefined;
  /** A hash of the agent's name and its id for the session. */
  session?: string | undefined;
  /** The same for all calls that one prompt led to, and that prompt's first words. */
  prompt?: string | undefined;
  promptText?: string | undefined;
}

export interface Difference<Path = DiskPath> {
  files: FileChange<Path>[];
  git: RepositoryChange<Path>[];
}

/** `late`: the call's end was not reported. `unconfirmed`: nor is there a sign that it ran. */
export type Doubt = "late" | "unconfirmed";

/** Two states, their difference, and who made it. */
export interface Step<Path = DiskPath> extends Origin<Path>, Difference<Path> {
  /** By the clock, for showing and for the age limit. */
  time: number;
  start?: ContentId | undefined;
  end?: ContentId | undefined;
  /** The token of the call that it belongs to, and the paths that this call says it writes. */
  call?: string | undefined;
  writes?: Path[] | undefined;
  doubt?: Doubt | undefined;
  /** Where it destroyed work that neither git has nor its session wrote. */
  lost?: Path[] | undefined;
  /** For an undo or a redo. */
  takesBack?: TakenBack<Path> | undefined;
}

export interface TakenBack<Path = DiskPath> {
  ids: string[];
  /** The files or folders to which it was limited. */
  only?: Path[] | undefined;
  /** It took a part of a file, so the steps still stand. */
  isHunk?: boolean | undefined;
  /** It was killed, or left something that another try can bring back. */
  isUnfinished?: boolean | undefined;
  /** Something is not back, and the user chose to go on without it. */
  isPartial?: boolean | undefined;
}
