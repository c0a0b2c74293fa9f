import type { DiskPath } from "../system/disk-path.ts";
import { messageOf } from "../system/errors.ts";
import { catchUp, Log, logStamp } from "../undo/log.ts";
import type { UndoSettings } from "../undo/scope.ts";
import type { ReviewScope } from "./api.ts";
import { DiffSet } from "./diff-set.ts";
import { diffsIn } from "./scopes.ts";

/** The project under review. Its log, and the diffs made from it, are kept until the log changes. */
export class ReviewedProject {
  private known: { stamp: string; log: Log; diffs: Map<ReviewScope, DiffSet> } | undefined;
  /** Why the log may lack the latest changes. */
  problem: string | undefined;

  constructor(
    readonly root: DiskPath,
    readonly settings: UndoSettings,
  ) {}

  log(): Log {
    return this.current().log;
  }

  diffs(scope: ReviewScope): DiffSet {
    const { log, diffs } = this.current();
    return diffs.getOrInsertComputed(scope, () => new DiffSet(diffsIn(scope, log), log.contents, this.root));
  }

  /** Records what no hook has yet: the user's latest edits, and calls whose end was not reported. */
  catchUp({ endsCalls = false } = {}): void {
    try {
      catchUp(this.root, this.settings, { endsCalls });
      this.problem = undefined;
    } catch (error) {
      this.problem = `The last call cannot be recorded as a step: ${messageOf(error)}`;
    }
  }

  private current(): NonNullable<typeof this.known> {
    const stamp = logStamp();
    if (this.known?.stamp !== stamp) this.known = { stamp, log: new Log(this.root), diffs: new Map() };
    return this.known;
  }
}
