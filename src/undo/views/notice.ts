import type { FileChange, Step } from "../../store/history-format.ts";
import { netChanges } from "../changes.ts";
import { exists, isSaved } from "../entry.ts";
import { REASONS, shortened, someOf } from "../words.ts";

const LONGEST_COMMAND = 60;

/** The one line that tells the user of lost work. `undoCommand` is what they would type to take the step back. */
export function lossNotice({ command, cwd, files, lost = [] }: Step, undoCommand: string): string | undefined {
  const paths = new Set(lost);
  const changes = paths.size > 0 ? netChanges(files).filter(({ path }) => paths.has(path)) : [];
  if (changes.length === 0) return undefined;
  const named = (some: readonly FileChange[]): string =>
    someOf(some.map(({ path }) => path).sort(), cwd) + (some.length > 3 ? ` (${some.length} in all)` : "");
  const [deleted, overwritten] = [
    changes.filter(({ after }) => !exists(after)),
    changes.filter(({ after }) => exists(after)),
  ];
  const unsaved = changes.filter(({ before }) => !isSaved(before));
  const what = [
    ...(deleted.length > 0 ? [`deleted ${named(deleted)}`] : []),
    ...(overwritten.length > 0 ? [`discarded uncommitted work in ${named(overwritten)}`] : []),
  ].join(" and ");
  const reason = REASONS[unsaved[0]?.before.unsaved ?? "damaged"];
  const whose = unsaved.length === changes.length ? "That" : named(unsaved);
  const warning = unsaved.length > 0 ? ` ${whose} was not saved, because ${reason}.` : "";
  const way =
    unsaved.length === changes.length ? "" : ` To take ${unsaved.length > 0 ? "the rest" : "it"} back: ${undoCommand}`;
  return `rtk: "${shortened(command, LONGEST_COMMAND)}" ${what}.${warning}${way}`;
}
