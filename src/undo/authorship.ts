import type { Entry, FileChange, Step } from "../store/history-format.ts";
import type { DiskPath } from "../system/disk-path.ts";
import { meaningfulLines } from "./discarded-lines.ts";
import { exists, hasSameContent } from "./entry.ts";

export interface EarlierChange {
  change: FileChange;
  step: Step;
  /** The session that is asked about has made it. */
  isOwn: boolean;
}

/** What one session wrote itself, going by the log. What it only moved, or put away and brought back, it did not write. */
export class Authorship {
  private readonly byPath: Map<DiskPath, EarlierChange[]>;

  /** `steps` are oldest first. */
  constructor(
    steps: readonly Step[],
    session: string | undefined,
    private readonly textOf: (entry: Entry) => string | undefined,
  ) {
    const changes = steps.flatMap((step) => {
      const isOwn = session !== undefined && step.session === session && !step.takesBack;
      return step.files.map((change) => ({ change, step, isOwn: isOwn && !change.wasMovedIn }));
    });
    this.byPath = Map.groupBy(changes, ({ change }) => change.path);
  }

  /** Oldest first, and back through renames. */
  changesOf(path: DiskPath, until = Infinity): EarlierChange[] {
    const changes = this.byPath.get(path)?.filter(({ change }) => change.position < until) ?? [];
    const birth = changes.findLastIndex(({ change }) => !exists(change.before));
    const { change: made, step } = changes[birth] ?? {};
    const source =
      made &&
      step?.files.find(
        ({ before, after }) => !exists(after) && before.kind === "file" && hasSameContent(before, made.after),
      );
    if (!source) return changes;
    const earlier = this.changesOf(source.path, source.position);
    // With no earlier change, the rename itself shows that the file was there before.
    const start = earlier.length > 0 ? earlier : [{ change: { ...made, before: source.before }, step, isOwn: false }];
    return [...start, ...changes.slice(birth + 1)] as EarlierChange[];
  }

  wroteAllOf(path: DiskPath): boolean {
    const changes = this.changesOf(path);
    return changes[0] !== undefined && !exists(changes[0].change.before) && changes.every(({ isOwn }) => isOwn);
  }

  /** The meaningful lines that first came into the file by the session's hand. */
  linesWrittenIn(path: DiskPath): Set<string> {
    const [own, others] = [new Set<string>(), new Set<string>()];
    const linesOf = (entry: Entry): Set<string> => meaningfulLines(this.textOf(entry) ?? "");
    for (const { change, isOwn } of this.changesOf(path)) {
      for (const line of linesOf(change.before)) if (!own.has(line)) others.add(line);
      for (const line of isOwn ? linesOf(change.after) : []) if (!others.has(line)) own.add(line);
    }
    return own;
  }
}
