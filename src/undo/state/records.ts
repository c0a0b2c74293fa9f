import { readJsonContent } from "../../store/content.ts";
import type { History } from "../../store/histories.ts";
import type { ContentId, Entry, FolderRecord, State } from "../../store/history-format.ts";
import { fromStored } from "../../store/stored-paths.ts";
import type { Bytes } from "../../system/byte-paths.ts";
import { childOf, type DiskPath, nameWithin } from "../../system/disk-path.ts";
import { isWithin } from "../../system/folders.ts";
import { UNKNOWN } from "../entry.ts";

/** Reads the folders of a history's states, each once. Whatever reads one throws `DamagedContent` if it is not whole. */
export class Records {
  private readonly loaded = new Map<ContentId, Map<Bytes, Entry>>();

  constructor(readonly history: History) {}

  read(id: ContentId): Map<Bytes, Entry> {
    return this.loaded.getOrInsertComputed(id, () => new Map(readJsonContent<FolderRecord>(this.history.folder, id)));
  }

  /** Spares the reading of a record that has just been written. */
  remember(id: ContentId, record: FolderRecord): void {
    this.loaded.set(id, new Map(record));
  }

  rootsOf({ roots }: State): [DiskPath, Entry][] {
    return roots.map(([path, entry]) => [fromStored(path, this.history.root), entry]);
  }

  /** `unknown` for a path that was not looked at. Undefined for one that is as git has it: clean, or absent. */
  lookUp(state: State, path: DiskPath): Entry | undefined {
    const [root, top] = this.rootsOf(state).find(([root]) => isWithin(path, root)) ?? [];
    if (!root) return UNKNOWN;
    let entry = top;
    for (const name of path === root ? [] : nameWithin(path, root).split("/")) {
      if (entry?.kind !== "folder") return entry && { kind: "absent" };
      if (!entry.record) return UNKNOWN;
      entry = this.read(entry.record).get(name);
    }
    return entry;
  }

  /** All that a folder holds, at any depth. Folders for whose record `enters` is false are passed over. */
  *below(folder: DiskPath, entry: Entry, enters = (_: ContentId): boolean => true): Generator<[DiskPath, Entry]> {
    if (entry.kind !== "folder" || !entry.record || !enters(entry.record)) return;
    for (const [name, child] of this.read(entry.record)) {
      const path = childOf(folder, name);
      yield [path, child];
      if (child.kind === "folder") yield* this.below(path, child, enters);
    }
  }
}
