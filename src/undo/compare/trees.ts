import { DamagedContent, discardDamaged } from "../../store/content.ts";
import { forgetHints } from "../../store/head.ts";
import type { Entry, State, Unsaved } from "../../store/history-format.ts";
import type { Bytes } from "../../system/byte-paths.ts";
import { childOf, type DiskPath } from "../../system/disk-path.ts";
import { ABSENT, isSame, UNKNOWN } from "../entry.ts";
import type { Records } from "../state/records.ts";

/** A path in two states. Undefined is as git has it: clean, or absent. */
export type EntryPair = [before: Entry | undefined, after: Entry | undefined];

/** The paths at which the trees of two states differ. A folder with the same record in both is not read. */
export function differingEntries(records: Records, before: State, after: State): Map<DiskPath, EntryPair> {
  const pairs = new Map<DiskPath, EntryPair>();
  const visit = (path: DiskPath, was: Entry | undefined, is: Entry | undefined): void => {
    if (!(was && is && isSame(was, is))) pairs.set(path, [was, is]);
    if (was?.kind !== "folder" && is?.kind !== "folder") return;
    if (was?.kind === "folder" && is?.kind === "folder" && was.record && was.record === is.record) return;
    const [earlier, later] = [childrenOf(records, was), childrenOf(records, is)];
    if (earlier instanceof Map && later instanceof Map) {
      for (const [name, entry] of earlier) visit(childOf(path, name), entry, later.get(name));
      // Where a tracked folder was gone, so were its files, which must not count as having been clean.
      const lacking = was && was.kind !== "folder" ? ABSENT : undefined;
      for (const [name, entry] of later) if (!earlier.has(name)) visit(childOf(path, name), lacking, entry);
      return;
    }
    // What should have been looked at and was not may have lost anything.
    const unsaved = [earlier, later].find((reason) => reason === "time" || reason === "damaged");
    if (!unsaved || was?.kind !== "folder" || was.keptObjects) return;
    pairs.set(path, [{ ...was, unsaved }, is?.kind === "folder" ? UNKNOWN : is]);
  };
  const earlierRoots = new Map(records.rootsOf(before));
  for (const [path, entry] of records.rootsOf(after))
    if (earlierRoots.has(path)) visit(path, earlierRoots.get(path), entry);
  return pairs;
}

function childrenOf(records: Records, entry: Entry | undefined): Map<Bytes, Entry> | Unsaved {
  if (entry?.kind !== "folder") return new Map();
  try {
    return entry.record ? records.read(entry.record) : (entry.unsaved ?? "repository");
  } catch (error) {
    if (!(error instanceof DamagedContent)) throw error;
    discardDamaged(records.history.folder, error);
    forgetHints(records.history);
    return "damaged";
  }
}
