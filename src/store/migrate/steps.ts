import { basename } from "node:path";
import type { DiskPath } from "../../system/disk-path.ts";
import { isWithin } from "../../system/folders.ts";
import type { Entry, FileChange, Role, Step, TakenBack } from "../history-format.ts";
import { type Conversion, convertGit } from "./git-changes.ts";
import type { ReleasedChange, ReleasedEntry, ReleasedStep } from "./released-format.ts";
import type { ReleasedStepFile } from "./released-stores.ts";

const UNSEEN: Entry = { kind: "unknown" };
/** File times can lag this far behind the clock. */
const CLOCK_TICK_MS = 10;

export function convertRole(
  path: DiskPath,
  role: ReleasedEntry["role"],
  ignored: ReadonlySet<DiskPath>,
): Role | undefined {
  if (role === "operation" || /[\\/]\.git([\\/]|$)/.test(path)) return "git";
  return role ?? (ignored.has(path) ? "ignored" : undefined);
}

/** `earlier` are the project's steps before this one, oldest first. */
export function convertStep(
  { step }: ReleasedStepFile,
  earlier: readonly ReleasedStepFile[],
  ignored: ReadonlySet<DiskPath>,
  conversion: Conversion,
): Step {
  const { importer, folder, position } = conversion;
  const time = position / 1000;
  if (!step) {
    // It stays in the log as a loss, so that no older step is taken back in its place.
    const { root } = importer.history;
    const files: FileChange[] = [
      { path: root, position, before: { kind: "folder", unsaved: "damaged" }, after: UNSEEN },
    ];
    return { kind: "shell", command: "(a step whose record is damaged)", cwd: root, time, files, git: [] };
  }
  const { kind, command, cwd, agent, prompt, doubt, changes } = step;
  const gitFolders = changes.filter(isWholeGitFolder);
  const identities = new Set(changes.flatMap(({ before }) => (/file|link/.test(before.kind) ? [before.identity] : [])));
  const files = changes.map(({ path, before, after, role: given }): FileChange => {
    const role = convertRole(path, given, ignored);
    const birth = Number(after?.identity?.split("-")[1] ?? 0);
    const isOld = after?.kind === "file" && birth > 0 && birth < step.started - CLOCK_TICK_MS;
    // Git does not tell which inode a clean file had, so any file may be one of those.
    const isExplained = identities.has(after?.identity) || identities.has(undefined);
    return {
      path,
      position,
      before: importer.entry(path, before, folder, role),
      after: after ? importer.entry(path, after, folder, role) : UNSEEN,
      together: gitFolders.find((top) => isWithin(path, top.path))?.path,
      wasMovedIn: kind === "shell" && before.kind === "absent" && isOld && !isExplained,
    };
  });
  const inGit = convertGit(step.git, conversion);
  const takesBack = kind === "undo" ? takenBackBy(step, earlier) : undefined;
  const targets = earlier.filter(({ id }) => takesBack?.ids.includes(id));
  return {
    command,
    cwd,
    agent,
    prompt,
    time,
    takesBack,
    kind: targets.length > 0 && targets.every((target) => isUndo(target, earlier)) ? "redo" : kind,
    doubt: doubt === "overlapped" ? undefined : doubt,
    files: [...files, ...inGit.files.filter(({ path }) => !changes.some((change) => change.path === path))],
    git: inGit.git,
  };
}

/** Then the step lists all the files of that folder. */
const isWholeGitFolder = ({ path, before, after }: ReleasedChange): boolean =>
  basename(path) === ".git" &&
  (before.kind === "folder") !== (after?.kind === "folder") &&
  !before.leftOut &&
  !after?.leftOut;

/** Version 1 named the steps only in the undo's command. */
function takenBackBy({ command, changes, unfinished }: ReleasedStep, earlier: readonly ReleasedStepFile[]): TakenBack {
  if (unfinished) return { ids: unfinished.ids, only: unfinished.file && [unfinished.file], isUnfinished: true };
  const [words = "", file] = command.split(" --file ");
  const ids = words.match(/\b[\da-f]{6}\b/g) ?? [];
  const first = words.includes(" --to ") ? earlier.findIndex(({ id }) => id === ids[0]) : -1;
  return {
    ids: first < 0 ? ids : earlier.slice(first).map(({ id }) => id),
    only: file === undefined ? undefined : changes.map(({ path }) => path),
  };
}

/** Version 1 had no redo: its second undo took back the first. */
function isUndo(file: ReleasedStepFile, all: readonly ReleasedStepFile[]): boolean {
  if (file.step?.kind !== "undo") return false;
  const earlier = all.slice(0, all.indexOf(file));
  const { ids } = takenBackBy(file.step, earlier);
  const targets = earlier.filter(({ id }) => ids.includes(id));
  return targets.length === 0 || !targets.every((target) => isUndo(target, earlier));
}
