import type { IndexEntry, IndexFlag } from "../../store/history-format.ts";

export const NOT_IN_INDEX: IndexEntry = { stages: [] };

/** Equal for equal entries. */
export const indexValue = ({ stages, flags = [] }: IndexEntry): string =>
  flags.includes("intent-to-add") ? "intent-to-add" : [...stages, ...flags].join();

/** For a tag of `git ls-files -v`. */
export function flagsOfTag(tag: string): IndexFlag[] | undefined {
  const flags: IndexFlag[] = [];
  if (/s/i.test(tag)) flags.push("skip-worktree");
  if (/[a-z]/.test(tag)) flags.push("assume-unchanged");
  return flags.length > 0 ? flags : undefined;
}
