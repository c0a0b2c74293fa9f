import { diffArrays } from "diff";
import type { LoggedStep } from "../../store/steps.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import { isCall } from "../changes.ts";
import { linesOf } from "../contents.ts";
import type { Log } from "../log.ts";
import { fileHistory } from "./file-history.ts";

const MOST_EDITS = 10_000;

export interface BlamedLine {
  /** With a character for each byte, and its line end. */
  text: string;
  /** The call that wrote it. None for the user's lines, and those that are older than the log. */
  step: LoggedStep | undefined;
}

/** For each line of `text`, which is what the file holds now, the step that wrote it. */
export function blame(path: DiskPath, text: string, log: Log): BlamedLine[] {
  const blamed = linesOf(text).map((line): BlamedLine => ({ text: line, step: undefined }));
  /** The version that has been reached, going back, and for each of its lines the present one that it became. */
  let lines = blamed.map((line) => line.text);
  let origins: (BlamedLine | undefined)[] = blamed;
  const goBackTo = (earlier: string, author: LoggedStep | undefined): void => {
    const earlierLines = linesOf(earlier);
    const parts = diffArrays(earlierLines, lines, { maxEditLength: MOST_EDITS });
    const traced: typeof origins = [];
    let at = 0;
    for (const { added, removed, count } of parts ?? [{ added: true, removed: false, count: lines.length }]) {
      const part = removed ? new Array(count).fill(undefined) : origins.slice(at, at + count);
      if (!removed) at += count;
      for (const line of part)
        if (!added) traced.push(line);
        else if (line) line.step = author;
    }
    [lines, origins] = [earlierLines, traced];
  };
  // An undo and the step that it took back cancel out, so the lines that came back keep their authors.
  const revisions = fileHistory(path, log).filter(
    ({ step, path }) => (isCall(step) || step.kind === "user") && !log.isUndone(step, path),
  );
  log.contents.fetch(revisions.flatMap(({ changes }) => changes.flatMap(({ before, after }) => [before, after])));
  for (const {
    step,
    changes: [change],
  } of revisions) {
    const [before, after] = change ? [change.before, change.after].map((entry) => log.contents.text(entry)) : [];
    if (!origins.some(Boolean)) break;
    if (before === undefined || after === undefined) continue;
    if (after !== lines.join("")) goBackTo(after, undefined);
    goBackTo(before, isCall(step) ? step : undefined);
  }
  return blamed;
}
