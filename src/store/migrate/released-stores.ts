import { basename, dirname, join } from "node:path";
import type { DiskPath } from "../../system/disk-path.ts";
import { renameSync, rmdirSync, rmSync } from "../../system/fs.ts";
import type { CallKeys } from "../calls.ts";
import type { Position } from "../history-format.ts";
import { readableFolders } from "../location.ts";
import { readJsonFile } from "../records.ts";
import { namesIn, SNAPSHOTS_AREA, STEPS_AREA } from "./places.ts";
import type { ReleasedCall, ReleasedChange, ReleasedStep, SnapshotAbout, SnapshotContents } from "./released-format.ts";

/** The steps, or else the snapshots, that one store holds of one project. */
export interface ReleasedProject {
  root: DiskPath;
  store: string;
  /** The folders that go once all of it is migrated. */
  folders: string[];
  /** Oldest first. */
  steps(): ReleasedStepFile[];
  calls: ReleasedCallFile[];
}

export interface ReleasedStepFile {
  id: string;
  /** When it ended, in microseconds. */
  position: Position;
  /** What the names of its content count from. */
  folder: string;
  /** Undefined if it is damaged. */
  step: ReleasedStep | undefined;
}

export interface ReleasedCallFile extends CallKeys {
  id: string;
  path: string;
  folder: string;
}

const STEP_NAME = /^(\d+)-([\da-f]{6})(\.provisional)?(\.elsewhere)?\.json$/;
/** A call that is `.ended` has its step. */
const CALL_NAME = /^\d+-([\da-f]{6})-(\w+)-(\w+)-(\w+)\.open$/;
const SNAPSHOT_NAME = /^(\d+)-([\da-f]{6})-\d+$/;
const FILES_PER_SNAPSHOT_FOLDER = 64;

export function projectsWithSteps(): ReleasedProject[] {
  return readableFolders(STEPS_AREA).flatMap((area) => {
    const calls = namesIn(join(area, "calls")).flatMap((name) => {
      const [, id, project = "", caller = "", call = ""] = CALL_NAME.exec(name) ?? [];
      return id ? { id, caller, call, path: join(area, "calls", name), folder: join(area, project) } : [];
    });
    return namesIn(area).flatMap((name) => {
      const folder = join(area, name);
      const steps = (): ReleasedStepFile[] => stepsIn(folder);
      const own = calls.filter((call) => call.folder === folder).sort((a, b) => (a.path < b.path ? -1 : 1));
      const root =
        readJsonFile<Pick<ReleasedCall, "project">>(join(folder, "project"))?.project ??
        steps().find(({ step }) => step)?.step?.cwd;
      return root && !name.endsWith(".part")
        ? { root, store: dirname(area), folders: [folder], steps, calls: own }
        : [];
    });
  });
}

/** Several hooks may have written one step. A final version counts before a provisional one, and then the newest. */
function stepsIn(folder: string): ReleasedStepFile[] {
  const rank = (name: string): string => `${name.includes(".provisional") ? 0 : 1}${name}`;
  const names = namesIn(join(folder, "steps")).sort((a, b) => (rank(a) < rank(b) ? -1 : 1));
  const files = names.flatMap((name) => {
    const [, time, id] = STEP_NAME.exec(name) ?? [];
    const step = id ? readJsonFile<ReleasedStep>(join(folder, "steps", name)) : undefined;
    const isWhole = Array.isArray(step?.changes) && Array.isArray(step.git);
    return id ? { id, position: Number(time), folder, step: isWhole ? step : undefined } : [];
  });
  return [...new Map(files.map((file) => [file.id, file])).values()].sort((a, b) => a.position - b.position);
}

/** `projectOf` is given no folder for a snapshot that no longer says where it was made. */
export function projectsWithSnapshots(
  stores: string[],
  projectOf: (folder: DiskPath | undefined) => DiskPath,
): ReleasedProject[] {
  return readableFolders(SNAPSHOTS_AREA, stores).flatMap((area) => {
    const all = namesIn(area).flatMap((name) => (SNAPSHOT_NAME.test(name) ? join(area, name) : []));
    const byProject = Map.groupBy(all.sort(), (folder) => projectOf(aboutOf(folder)?.cwd));
    return [...byProject].map(([root, folders]) => {
      return { root, store: dirname(area), folders, steps: () => folders.map(snapshotIn), calls: [] };
    });
  });
}

const aboutOf = (folder: string): SnapshotAbout | undefined => readJsonFile(join(folder, "about.json"));

/** A snapshot is a step whose end nobody saw. */
function snapshotIn(folder: string): ReleasedStepFile {
  const [, time, id = ""] = SNAPSHOT_NAME.exec(basename(folder)) ?? [];
  const file = { id, position: Number(time), folder, step: undefined };
  const [about, contents] = [aboutOf(folder), readJsonFile<SnapshotContents>(join(folder, "contents.json"))];
  if (!about || !Array.isArray(contents?.entries)) return file;
  const saved = contents.entries.map(({ path, ...entry }, at): ReleasedChange => {
    const stored = `${Math.floor(at / FILES_PER_SNAPSHOT_FOLDER)}/${at % FILES_PER_SNAPSHOT_FOLDER}`;
    return { path, before: entry.kind === "file" ? { ...entry, stored } : entry };
  });
  const skipped = contents.skipped.map(
    (path): ReleasedChange => ({ path, before: { kind: "folder", leftOut: "cache" } }),
  );
  const step: ReleasedStep = {
    kind: about.command.startsWith("rtk undo ") ? "undo" : "save",
    command: about.command,
    cwd: about.cwd,
    started: file.position / 1000,
    changes: [...saved, ...skipped],
    git: contents.git.map((before, at) => ({ before, pack: `${at}.pack`, loses: true })),
  };
  return { ...file, step };
}

/** What version 1 had recorded of the call so far goes first, or it would stand in for the call's step. */
export function deleteReleasedCall({ id, path, folder }: ReleasedCallFile): void {
  for (const name of namesIn(join(folder, "steps"))) {
    if (name.includes(`-${id}.provisional`)) rmSync(join(folder, "steps", name), { force: true });
  }
  rmSync(path, { force: true });
}

export function deleteReleasedProject({ folders, calls }: ReleasedProject): void {
  for (const { path } of calls) rmSync(path, { force: true });
  for (const folder of folders) {
    // Renamed first, so that half of one is never taken for a whole.
    ifAllowed(() => renameSync(folder, `${folder}.part`));
    for (const path of [`${folder}.part`, folder]) rmSync(path, { recursive: true, force: true });
  }
}

/** Removes the areas in which none of `left` is, with whatever a killed process has left in them. */
export function deleteEmptyAreas(stores: string[], left: readonly ReleasedProject[]): void {
  const used = new Set(left.flatMap(({ folders }) => folders.map((folder) => dirname(folder))));
  for (const area of [STEPS_AREA, SNAPSHOTS_AREA].flatMap((name) => readableFolders(name, stores))) {
    if (!used.has(area)) ifAllowed(() => rmSync(area, { recursive: true, force: true }));
    if (/\.git[\\/]rtk$/.test(dirname(area))) ifAllowed(() => rmdirSync(dirname(area)));
  }
}

function ifAllowed(change: () => void): void {
  try {
    change();
  } catch {
    // The store is read-only or full, or the folder is not there or not empty. A later try deals with what is left.
  }
}
