import type { Entry, FileChange } from "../../store/history-format.ts";
import { ifWhole, type LoggedStep } from "../../store/steps.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import { netChanges } from "../changes.ts";
import type { Log } from "../log.ts";
import { renamesIn } from "../renames.ts";
import { visibilityOf } from "./file-diffs.ts";
import { isAskedFor } from "./patch.ts";

/** Where a step has added or removed a text. */
export interface TextFinding {
  path: DiskPath;
  /** How many more times the file holds it. */
  gained: number;
}

/**
 * Gives a function that finds where a step's changes added or removed a text, as `git log -S` does.
 * Private files are searched only if they are `named`.
 */
export function textFinder(
  text: string,
  log: Log,
  named: readonly DiskPath[] = [],
): (changes: readonly FileChange[]) => TextFinding[] {
  const wanted = Buffer.from(text);
  const counts = new Map<string, number | undefined>();
  const countIn = (entry: Entry): number | undefined => {
    if (entry.kind !== "file") return entry.kind === "unknown" ? undefined : 0;
    return counts.getOrInsertComputed(entry.content ?? entry.held ?? "", () => {
      const bytes = log.contents.read(entry);
      let times = 0;
      for (let at = bytes?.indexOf(wanted) ?? -1; at >= 0; at = bytes?.indexOf(wanted, at + wanted.length) ?? -1)
        times++;
      return bytes && times;
    });
  };
  return (changes) => {
    const searched = changes.filter((change) =>
      isAskedFor({ ...change, oldPath: change.path, visibility: visibilityOf(change, log.root) }, named),
    );
    log.contents.fetch(searched.flatMap(({ before, after }) => [before, after]));
    const gainOf = ({ before, after }: FileChange): number =>
      (countIn(after) ?? Number.NaN) - (countIn(before) ?? Number.NaN);
    const found = searched.filter(gainOf);
    // To rename a file neither adds nor removes what it holds.
    const renames = renamesIn(found, log.contents);
    const renamed = new Set(renames.flat());
    return [
      ...found.filter((change) => !renamed.has(change)),
      ...renames.map(([{ before }, to]) => ({ ...to, before })),
    ].flatMap((change) => (gainOf(change) ? { path: change.path, gained: gainOf(change) } : []));
  };
}

/** Newest first, the user's own edits among them. */
export function searchSteps(text: string, log: Log): { step: LoggedStep; findings: TextFinding[] }[] {
  const find = textFinder(text, log);
  return log.steps.flatMap((step) => {
    const findings = find(netChanges(ifWhole(step)?.files ?? []));
    return findings.length > 0 ? { step, findings } : [];
  });
}
