import type { FileChange } from "../store/history-format.ts";
import type { LoggedStep } from "../store/steps.ts";
import type { DiskPath } from "../system/disk-path.ts";
import { UserError } from "../system/errors.ts";
import type { Contents } from "../undo/contents.ts";
import type { Log } from "../undo/log.ts";
import { type Selection, selectRedo, withHunkUndos } from "../undo/restore/select.ts";
import type { FileDiff } from "../undo/views/file-diffs.ts";
import { count } from "../undo/words.ts";
import type { PreviewRequest } from "./api.ts";
import { DiffSet } from "./diff-set.ts";
import { compareSides } from "./file-view.ts";
import { withoutHunk } from "./hunks.ts";
import { diffsIn, stepsIn } from "./scopes.ts";

/** What a click on the page asks the undo code to take back, and how the log is to name that. */
export function selectionFor(request: PreviewRequest, log: Log, root: DiskPath): Selection & { label: string } {
  if (request.action === "redo") return { ...selectRedo({}, log), label: "redo" };
  const { scope, file, hunk } = request;
  const all = stepsIn(scope, log);
  // A comparison's diff has the undos among its steps in it, so all of them go back together.
  const standing = (steps: LoggedStep[], path?: DiskPath): LoggedStep[] => {
    if (scope.startsWith("range/")) return steps;
    const left = steps.filter((logged) => !log.isUndone(logged, path));
    // Steps count as undone even if a file was left for an overlap, and that file can still be taken back.
    return left.length > 0 ? withHunkUndos(left, log, path) : steps;
  };
  if (!file) {
    const steps = standing(all);
    return { steps, label: `took back ${scope.startsWith("prompt/") ? "a prompt" : count(steps.length, "step")}` };
  }

  const { row, diff } = new DiffSet(diffsIn(scope, log), log.contents, root).find(file.id);
  if (row.version !== file.version)
    throw new UserError(
      "Nothing was changed, because the agent has edited this file again. Look at its new diff first.",
    );
  const only = [...new Set([diff.path, diff.oldPath])];
  const steps = all.filter((logged) => logged.read().files.some(({ path }) => only.includes(path)));
  if (hunk === undefined && !row.part)
    return { steps: standing(steps, diff.path), only, label: `took back ${row.name}` };
  const change = {
    path: diff.path,
    position: steps[0]?.position ?? 0,
    after: diff.after,
    before: hunk === undefined ? diff.before : beforeHunk(diff, hunk, log.contents),
  };
  return { steps, only, hunk: change, label: `took back a hunk of ${row.name}` };
}

/** The file as the steps left it, but for that hunk. */
function beforeHunk(diff: FileDiff, index: number, contents: Contents): FileChange["before"] {
  const compared = compareSides(diff, contents);
  const hunk =
    "hunks" in compared && diff.before.kind === "file" && diff.after.kind === "file" && compared.hunks[index];
  if (!hunk) throw new UserError("That file has no such hunk.");
  const bytes = Buffer.from(withoutHunk(compared.before, compared.after, hunk), "latin1");
  return { ...contents.remember(bytes), mode: diff.after.mode, role: diff.after.role };
}
