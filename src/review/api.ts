// What the server and the page say to each other. The page imports this file, so it imports nothing.

/**
 * Whose changes to show. A prompt or a session is named by any one of its steps, so an address stays good while they
 * grow. The last two are parts of a preview, by its id.
 */
export type ReviewScope =
  | `step/${string}`
  | `prompt/${string}`
  | `session/${string}`
  | `range/${string}..${string}`
  | `preview/${string}`
  | `overlap/${string}`;

export interface StepRow {
  id: string;
  /** Its position in the log, which gives the order of steps. */
  place: number;
  /** Milliseconds since 1970. */
  time: number;
  kind: "shell" | "write" | "tool" | "save" | "user" | "undo" | "redo";
  command: string;

  agent?: string | undefined;
  promptWords?: string | undefined;
  lostWork: boolean;
  undone: boolean;
  partlyUndone: boolean;
  contentGone: boolean;
  /** Its call may never have run. */
  unconfirmed: boolean;
}

/** A prompt's steps, or one step that belongs to no prompt, such as the user's own edits or an undo. */
export interface TimelineEntry {
  scope: ReviewScope;
  session?: string | undefined;
  /** Oldest first. */
  steps: [StepRow, ...StepRow[]];
}

export interface Timeline {
  project: string;
  /** Newest first. */
  entries: TimelineEntry[];
  olderEntries: number;
  canRedo: boolean;
}

export interface FileRow {
  /** Its path, and more if the file has several parts. */
  id: string;
  /** With a character for each byte. `name` is for people. */
  path: string;
  name: string;
  oldName?: string | undefined;
  status: "added" | "deleted" | "modified" | "renamed";
  /** Changes when either side does. */
  version: string;
  /** Why the content waits for a click. */
  withheld?: "private" | "build" | undefined;
  /** Such as "644 → 755". */
  modeChange?: string | undefined;
  /** Such as "Part 1 of 2", where an edit of the user's lies between two changes to the same lines. */
  part?: string;
}

export interface ScopeChanges {
  /** Oldest first. */
  steps: [StepRow, ...StepRow[]];
  promptCount: number;
  files: FileRow[];
  /** Changes to branches, stashes and the index, in words. */
  gitChanges: string[];
  folderChanges: string[];
  warnings: string[];
}

export interface LineCounts {
  added: number;
  removed: number;
}

export type FileBody =
  | {
      kind: "text";
      before: string;
      after: string;
      patch: string;
      /** Both sides are files, so its hunks can be taken back one by one. */
      byHunk: boolean;
      /** For each hunk, whether the file on disk is rid of it. */
      takenBack: boolean[];
      counts: LineCounts;
      /** Differences that the eye cannot see. */
      remarks: string[];
    }
  | { kind: "image"; bytesBefore?: number | undefined; bytesAfter?: number | undefined }
  | { kind: "note"; text: string };

export interface FileView {
  body: FileBody;
  /** How the file on disk stands to this change. */
  onDisk?: "taken back" | "changed since" | undefined;
}

export interface FileHistory {
  name: string;
  /** Newest first. */
  versions: { step: StepRow; file: FileRow }[];
  /** The number of steps that changed it. */
  total: number;
}

export type BlameView =
  | { kind: "lines"; text: string; runs: { lines: number; step?: StepRow | undefined }[] }
  | { kind: "private" }
  | { kind: "note"; text: string };

export interface SearchResults {
  files: { path: string; name: string; steps: number }[];
  /** Steps that added or removed the text. */
  edits: { step: StepRow; files: { path: string; name: string }[] }[];
  /** Steps whose command has the text, and the first step of each prompt that has. */
  mentions: { step: StepRow; scope: ReviewScope }[];
  /** Some lists were cut short. */
  partial: boolean;
}

export type OverlapAnswer = "stop" | "leave" | "markers" | "force";

export type PreviewRequest = { overlaps: OverlapAnswer } & (
  | { action: "redo" }
  | { action: "undo"; scope: ReviewScope; file?: Pick<FileRow, "id" | "version">; hunk?: number }
);

export interface Preview {
  id: string;
  /** From what is on disk to what will be. */
  files: FileRow[];
  /** To git and to folders, in words. */
  otherChanges: string[];
  /** From what is on disk to what the steps found. */
  overlaps: FileRow[];
  otherOverlaps: string[];
  warnings: string[];
}

export type PreviewOutcome =
  | { kind: "done"; files: number; problems: string[] }
  /** Files changed after the preview, so nothing was done. */
  | { kind: "stale" };

type FileQuery = { scope: ReviewScope; id: string; reveal?: boolean };

/** Each is a POST of JSON to `api/NAME`. A failure's answer is its reason, as plain text. */
export interface ReviewApi {
  /** Changes when the log does. `catchUp` first records what has changed since the last hook. */
  stamp(query: { catchUp?: boolean }): string;
  timeline(query: { entries: number; including?: string | undefined }): Timeline;
  changes(query: { scope: ReviewScope }): ScopeChanges;
  /** For as many of the first `ids` as can be counted in a moment; null for a file without lines. */
  counts(query: { scope: ReviewScope; ids: string[] }): (LineCounts | null)[];
  file(query: FileQuery): FileView;
  history(query: { path: string; versions: number }): FileHistory;
  blame(query: { path: string; reveal?: boolean }): BlameView;
  search(query: { text: string }): SearchResults;
  preview(query: PreviewRequest): Preview;
  carryOut(query: { preview: string }): PreviewOutcome;
}

/** The query of a GET of `image`. */
export type ImageQuery = FileQuery & { side: "before" | "after" };
