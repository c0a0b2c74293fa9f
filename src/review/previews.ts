import { randomId } from "../store/location.ts";
import { UserError } from "../system/errors.ts";
import { Log } from "../undo/log.ts";
import { carryOut } from "../undo/restore/carry-out.ts";
import {
  changesAnything,
  fingerprintOf,
  gitToWrite,
  isBlocked,
  planUndo,
  type UndoPlan,
} from "../undo/restore/plan.ts";
import { asDiffs } from "../undo/views/file-diffs.ts";
import { plannedChanges, reportOn } from "../undo/views/report.ts";
import { count, refName } from "../undo/words.ts";
import type { Preview, PreviewOutcome, PreviewRequest } from "./api.ts";
import { DiffSet } from "./diff-set.ts";
import type { ReviewedProject } from "./project.ts";
import { nameOf } from "./rows.ts";
import { selectionFor } from "./selection.ts";

/** One is enough for a tab, and few people have more tabs open. */
const PREVIEWS_KEPT = 8;

interface ShownPlan {
  request: PreviewRequest;
  fingerprint: string;
  preview: DiffSet;
  overlap: DiffSet;
}

/** Plans that the user has been shown. Only such a plan is carried out, and only while it would still do the same. */
export class Previews {
  private readonly shown = new Map<string, ShownPlan>();

  constructor(private readonly project: ReviewedProject) {}

  make(request: PreviewRequest): Preview {
    const { root } = this.project;
    this.project.catchUp();
    const { plan } = this.plan(request);
    // Only a plan that stops at overlaps has both of their sides.
    const stopped = request.overlaps === "stop" ? plan : this.plan({ ...request, overlaps: "stop" }).plan;
    const overlapping = new Set(stopped.overlaps.map(({ path }) => path));
    const overlapDiffs = asDiffs(
      plannedChanges(stopped).filter(({ path }) => overlapping.has(path)),
      stopped.contents,
      root,
    );
    for (const { path, oldPath } of overlapDiffs) for (const shown of [path, oldPath]) overlapping.delete(shown);
    const preview = new DiffSet(asDiffs(plannedChanges(plan), plan.contents, root), plan.contents, root);
    const overlap = new DiffSet(overlapDiffs, stopped.contents, root);

    const id = randomId();
    this.shown.set(id, { request, fingerprint: fingerprintOf(plan), preview, overlap });
    for (const old of [...this.shown.keys()].slice(0, -PREVIEWS_KEPT)) this.shown.delete(old);
    const byUser = plan.steps.filter(({ kind }) => kind === "user");
    return {
      id,
      files: preview.rows,
      otherChanges: otherChangesOf(plan, preview.rows.length > 0),
      overlaps: overlap.rows,
      otherOverlaps: [
        ...stopped.overlaps.flatMap(({ path, text }) => (overlapping.has(path) ? `${nameOf(path, root)} ${text}` : [])),
        ...stopped.git.flatMap(({ overlaps }) => overlaps),
      ],
      warnings: [
        ...(byUser.length > 0 ? ["This takes back edits of your own."] : []),
        ...reportOn(plan, undefined, root).remarks,
      ],
    };
  }

  diffs(id: string, part: "preview" | "overlap"): DiffSet {
    return this.find(id)[part];
  }

  carryOut(id: string): PreviewOutcome {
    const { root, settings } = this.project;
    const { request, fingerprint, preview } = this.find(id);
    this.project.catchUp({ endsCalls: true });
    const { plan, label } = this.plan(request);
    if (fingerprintOf(plan) !== fingerprint) return { kind: "stale" };
    if (isBlocked(plan) || !changesAnything(plan))
      throw new UserError("That preview has nothing that can be carried out.");
    const outcome = carryOut(plan, { command: `rtk review: ${label}`, cwd: root }, settings);
    const { isWhole, remarks } = reportOn(plan, outcome, root);
    return { kind: "done", files: preview.rows.length, problems: isWhole ? [] : remarks };
  }

  private find(id: string): ShownPlan {
    const found = this.shown.get(id);
    if (!found) throw new UserError("That preview is too old. Close it and try again.");
    return found;
  }

  /** From a log of its own, since planning ties the log's contents to the disk of that moment. */
  private plan(request: PreviewRequest): { plan: UndoPlan; label: string } {
    const { root } = this.project;
    const log = new Log(root);
    const { label, ...selection } = selectionFor(request, log, root);
    return { plan: planUndo(selection, log, request.overlaps), label };
  }
}

/** What a plan does that no file's diff shows. */
function otherChangesOf(plan: UndoPlan, hasFiles: boolean): string[] {
  const inGit = gitToWrite(plan).flatMap(({ refs, index, stashes }) => [
    ...refs.map(({ name, before, after }) => {
      const target = after?.startsWith("ref: ") ? refName(after.slice("ref: ".length)) : after?.slice(0, 7);
      return target
        ? `${before ? "Moves" : "Restores"} ${refName(name)} ${before ? "to" : "at"} ${target}`
        : `Deletes ${refName(name)}`;
    }),
    ...(index.length > 0 ? [`Changes what is staged for ${count(index.length, "file")}`] : []),
    ...(stashes ? [`Restores or drops ${count(stashes.concerned.length, "stash", "stashes")}`] : []),
  ]);
  const ofGit = plan.actions.filter(({ role }) => role === "git").length;
  const folders = hasFiles ? 0 : plan.actions.length - ofGit;
  return [
    ...inGit,
    ...(ofGit > 0 ? [`Changes ${ofGit} of git's own files`] : []),
    ...(folders > 0 ? [`Restores or removes ${count(folders, "folder")}`] : []),
  ];
}
