import { isAbsolute } from "node:path";
import type { LoggedStep } from "../store/steps.ts";
import { childOf, type DiskPath, diskPath } from "../system/disk-path.ts";
import { UserError } from "../system/errors.ts";
import { roleOf } from "../undo/entry.ts";
import { blame } from "../undo/views/blame.ts";
import { visibilityOf } from "../undo/views/file-diffs.ts";
import { fileHistory, type Revision } from "../undo/views/file-history.ts";
import type { BlameView, FileHistory } from "./api.ts";
import { readable, textOf } from "./file-view.ts";
import type { ReviewedProject } from "./project.ts";
import { nameOf, pathInAddress, stepRow } from "./rows.ts";

export function historyOf(address: string, wanted: number, project: ReviewedProject): FileHistory {
  const { root } = project;
  const revisions = revisionsOf(address, project);
  const versions = revisions.slice(0, wanted).flatMap(({ step, path, renamedFrom }) => {
    const names = [path, renamedFrom].map((name) => name && pathInAddress(name, root));
    const files = project
      .diffs(`step/${step.id}`)
      .rows.filter((row) => names.includes(row.path) || row.oldName === nameOf(path, root));
    return files.map((file) => ({ step: stepRow(step, project.log()), file }));
  });
  return { name: nameOf(revisions[0].path, root), versions, total: revisions.length };
}

/** Of the file as the history last saw it. */
export function blameOf(address: string, reveal: boolean, project: ReviewedProject): BlameView {
  const log = project.log();
  const [{ path, changes }] = revisionsOf(address, project);
  const [last] = changes;
  if (last?.after.kind !== "file") return { kind: "note", text: "There is no such file any more." };
  if (visibilityOf(last, project.root) !== "shown" && !reveal) return { kind: "private" };
  const text = textOf(last.after, log.contents);
  if (typeof text !== "string") return text;
  const runs: { lines: number; step: LoggedStep | undefined }[] = [];
  for (const { step } of blame(path, text, log)) {
    const run = runs.at(-1);
    if (run && run.step === step) run.lines++;
    else runs.push({ lines: 1, step });
  }
  return {
    kind: "lines",
    text: readable(text),
    runs: runs.map(({ lines, step }) => ({ lines, step: step && stepRow(step, log) })),
  };
}

/** Newest first. Throws for a folder, one of git's own files, or a file that no step changed. */
function revisionsOf(address: string, project: ReviewedProject): [Revision, ...Revision[]] {
  const path: DiskPath = isAbsolute(address) ? diskPath(address) : childOf(project.root, address);
  const [newest, ...older] = fileHistory(path, project.log()).flatMap((revision) => {
    const changes = revision.changes.filter((change) => change.path === revision.path && roleOf(change) !== "git");
    return changes.length > 0 ? { ...revision, changes } : [];
  });
  if (!newest) throw new UserError("This project's history has no such file.");
  return [newest, ...older];
}
