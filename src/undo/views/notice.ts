import type { FileChange, Step } from "../../store/history-format.ts";
import { netChanges } from "../changes.ts";
import { exists, isSaved } from "../entry.ts";
import { REASONS, shortened, someOf } from "../words.ts";

const LONGEST_COMMAND = 60;

/** The one line that tells the user of lost work. `undoCommand` is what they would type to take the step back. */
export function lossNotice({ command, cwd, files, lost = [] }: Step, undoCommand: string): string | undefined {
  const paths = new Set(lost);
  const changes = paths.size > 0 ? netChanges(files).filter(({ path }) => paths.has(path)) : [];
  const subject = `rtk: "${shortened(command, LONGEST_COMMAND)}"`;
  if (paths.size === 0) return undefined;
  if (changes.length === 0) return `${subject} dropped stashed work. To take it back: ${undoCommand}`;
  const named = (some: readonly FileChange[]): string =>
    someOf(some.map(({ path }) => path).sort(), cwd) + (some.length > 3 ? ` (${some.length} in all)` : "");
  const byDeed = Map.groupBy(changes, ({ before, after }) =>
    !exists(after) ? "deleted" : before.role ? "overwrote" : "discarded uncommitted work in",
  );
  const unsaved = changes.filter(({ before }) => !isSaved(before));
  const what = [...byDeed]
    .map(([deed, some]) => `${deed} ${named(some)}`)
    .sort()
    .join(" and ");
  const reason = REASONS[unsaved[0]?.before.unsaved ?? "damaged"];
  const whose = unsaved.length === changes.length ? "That" : named(unsaved);
  const warning = unsaved.length > 0 ? ` ${whose} was not saved, because ${reason}.` : "";
  const way =
    unsaved.length === changes.length ? "" : ` To take ${unsaved.length > 0 ? "the rest" : "it"} back: ${undoCommand}`;
  return `${subject} ${what}.${warning}${way}`;
}
