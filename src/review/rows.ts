// Steps and files as the page lists them.
import type { Entry } from "../store/history-format.ts";
import { keyOf } from "../store/location.ts";
import { ifWhole, type LoggedStep } from "../store/steps.ts";
import { type DiskPath, nameWithin } from "../system/disk-path.ts";
import { isWithin } from "../system/folders.ts";
import { exists } from "../undo/entry.ts";
import type { Log } from "../undo/log.ts";
import type { FileDiff } from "../undo/views/file-diffs.ts";
import { shownPath } from "../undo/words.ts";
import type { FileRow, StepRow } from "./api.ts";

const WITHHELD = { shown: undefined, private: "private", generated: "build" } as const;

export function stepRow(logged: LoggedStep, log: Log): StepRow {
  const { id, kind, position } = logged;
  const step = ifWhole(logged);
  const undone = log.howUndone(logged);
  return {
    id,
    kind,
    place: position,
    time: step?.time ?? position / 1000,
    command: withVisibleMarks(step?.command ?? `Step ${id} is damaged`),
    agent: step?.agent,
    promptWords: step?.promptText,
    lostWork: !!step?.lost?.length,
    undone: undone === "wholly",
    partlyUndone: undone === "partly",
    contentGone: step?.files.some(({ before, after }) => [before.unsaved, after.unsaved].includes("pruned")) ?? true,
    unconfirmed: step?.doubt === "unconfirmed",
  };
}

export function fileRow({ path, oldPath, before, after, visibility }: FileDiff, root: DiskPath): FileRow {
  const modes = [before, after].map((entry) => (entry.kind === "link" ? "link" : entry.mode?.toString(8)));
  return {
    id: pathInAddress(path, root),
    path: pathInAddress(path, root),
    name: nameOf(path, root),
    oldName: oldPath === path ? undefined : nameOf(oldPath, root),
    status: oldPath !== path ? "renamed" : !exists(before) ? "added" : after.kind === "absent" ? "deleted" : "modified",
    version: keyOf(path, markOf(before), markOf(after)),
    withheld: WITHHELD[visibility],
    modeChange: modes[0] && modes[1] && modes[0] !== modes[1] ? modes.join(" → ") : undefined,
  };
}

/** From the project's top, so that an address outlives a move. */
export const pathInAddress = (path: DiskPath, root: DiskPath): string =>
  isWithin(path, root) ? nameWithin(path, root) : path;

export const nameOf = (path: DiskPath, root: DiskPath): string => withVisibleMarks(shownPath(path, root));

/** A mark that turns the direction of writing could make one name or command read as another. */
export const withVisibleMarks = (text: string): string =>
  text.replace(/\p{Bidi_Control}/gu, (mark) => `\\u{${mark.charCodeAt(0).toString(16)}}`);

function markOf(entry: Entry): string {
  if (entry.kind === "file") return `${entry.content ?? [entry.identity, entry.size, entry.modified]} ${entry.mode}`;
  return entry.kind === "link" ? `link ${entry.target}` : entry.kind;
}
