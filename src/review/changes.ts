import type { FileChange, Step } from "../store/history-format.ts";
import type { DiskPath } from "../system/disk-path.ts";
import { DOUBTS } from "../undo/views/report.ts";
import { gitWords, isShared, ownChanges, verbOf } from "../undo/views/summary.ts";
import { REASONS, someOf } from "../undo/words.ts";
import type { ReviewScope, ScopeChanges } from "./api.ts";
import type { ReviewedProject } from "./project.ts";
import { stepRow, withVisibleMarks } from "./rows.ts";
import { promptOf, stepsIn } from "./scopes.ts";

export function changesOf(scope: ReviewScope, project: ReviewedProject): ScopeChanges {
  const { root, problem } = project;
  const log = project.log();
  const logged = stepsIn(scope, log).toReversed();
  const steps = logged.map((step) => step.read());
  const files = project.diffs(scope).rows;
  const folders = ownChanges(steps.flatMap((step) => step.files)).filter(
    ({ before, after }) => before.kind === "folder" || after.kind === "folder",
  );
  const once = (lines: readonly string[]): string[] => [...new Set(lines)].map(withVisibleMarks);
  return {
    steps: logged.map((step) => stepRow(step, log)) as ScopeChanges["steps"],
    promptCount: new Set(logged.flatMap((step) => promptOf(step) ?? [])).size,
    files,
    gitChanges: once(steps.flatMap((step) => gitWords(step, root))),
    folderChanges: once(folderWords(files.length > 0 ? folders.filter(unsavedIn) : folders, root)),
    warnings: once([
      ...(problem ? [problem] : []),
      ...logged.flatMap((step) => (log.isUndone(step) ? [] : warningsOn(step.read(), root))),
    ]),
  };
}

const unsavedIn = ({ before, after }: FileChange) => before.unsaved ?? after.unsaved;

/** For folders that no file's diff speaks of, since they are empty or rtk did not look inside. */
function folderWords(folders: readonly FileChange[], root: DiskPath): string[] {
  return [...Map.groupBy(folders, (change) => `${verbOf(change)} ${unsavedIn(change)}`).values()].map((same) => {
    const [first] = same as [FileChange];
    const unsaved = unsavedIn(first);
    const names = someOf(
      same.map(({ path }) => path),
      root,
    );
    return `${verbOf(first)} ${same.length > 1 ? "folders" : "folder"} ${names}${unsaved ? ` (not saved, because ${REASONS[unsaved]})` : ""}`;
  });
}

const warningsOn = (step: Step, root: DiskPath): string[] => [
  ...(step.lost?.length ? [`Destroyed work that git does not have: ${someOf(step.lost, root)}`] : []),
  ...(step.doubt ? [DOUBTS[step.doubt]] : []),
  ...(isShared(step) ? ["Another call ran at the same time, and may have made some of these changes."] : []),
];
