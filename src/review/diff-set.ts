import type { DiskPath } from "../system/disk-path.ts";
import { UserError } from "../system/errors.ts";
import type { Contents } from "../undo/contents.ts";
import type { FileDiff } from "../undo/views/file-diffs.ts";
import type { FileRow } from "./api.ts";
import { fileRow } from "./rows.ts";

/** The files of one diff. A request can reach content only through such a set, and never by a path on the disk. */
export class DiffSet {
  readonly rows: FileRow[] = [];
  private readonly byId = new Map<string, { row: FileRow; diff: FileDiff }>();

  constructor(
    diffs: readonly FileDiff[],
    readonly contents: Contents,
    root: DiskPath,
  ) {
    for (const parts of Map.groupBy(diffs, ({ path }) => path).values()) {
      for (const [at, diff] of parts.entries()) {
        const row = fileRow(diff, root);
        // No path has two slashes in a row.
        if (at > 0) row.id += `//${at + 1}`;
        if (parts.length > 1) row.part = `Part ${at + 1} of ${parts.length}`;
        this.rows.push(row);
        this.byId.set(row.id, { row, diff });
      }
    }
  }

  find(id: string): { row: FileRow; diff: FileDiff } {
    const found = this.byId.get(id);
    if (!found) throw new UserError("That file is not among these changes.");
    return found;
  }

  /** For showing its content. */
  open(id: string, reveal = false): FileDiff {
    const { row, diff } = this.find(id);
    if (row.withheld && !reveal) throw new UserError("That file may be private, and is shown only on a click.");
    return diff;
  }
}
