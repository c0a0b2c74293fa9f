import { type ContentWriter, DamagedContent, discardDamaged } from "../../store/content.ts";
import { logError } from "../../store/error-log.ts";
import { type Checkpoint, type Head, type Hints, type KnownFolder, lockOf, readHints } from "../../store/head.ts";
import type { History } from "../../store/histories.ts";
import type { FileEntry, FolderRecord, State } from "../../store/history-format.ts";
import { keyOf } from "../../store/location.ts";
import { fromStored, toStored } from "../../store/stored-paths.ts";
import { statsOf, toBytes } from "../../system/byte-paths.ts";
import { msLeftFor } from "../../system/deadline.ts";
import { type DiskPath, nameWithin } from "../../system/disk-path.ts";
import { isWithin } from "../../system/folders.ts";
import { keptObjectsPath, linkObjects } from "../git/kept-objects.ts";
import { megabytes, UndoScope, type UndoSettings } from "../scope.ts";
import { bytesForState, type Filling, fillInContent, isSettled, sumOf, totalsOf } from "./fill.ts";
import { listingOf } from "./listing.ts";
import { LookAhead } from "./look-ahead.ts";
import { Repositories, stampOf } from "./repositories.ts";
import { roomOnDisk, Saver } from "./saver.ts";
import { FolderSurvey, type GitFolder, type SurveyedFolder } from "./survey.ts";

const COPYING_BUDGET_MS = 3000;
/** After git has run out of time, the project is read as a plain folder for this long. */
const GIT_PAUSE_MS = 600_000;
/** For copies of git's objects, where the store is on another volume and cannot link to them. */
const OBJECTS_SHARE_OF_QUOTA = 0.2;

export interface CheckpointRequest extends Pick<Filling, "occasion" | "records"> {
  settings: UndoSettings;
  writer: ContentWriter;
  head: Head;
  /** The folders in which the call runs. */
  focus: readonly DiskPath[];
}

export interface Taken {
  checkpoint: Checkpoint;
  /** Undefined if those in the store still hold. */
  hints: Hints | undefined;
  /** Something was left for lack of time. */
  hasBacklog: boolean;
  gitWasSlow: boolean;
}

/** Takes the project's state, and stores the content that git could not give back. */
export function takeCheckpoint(request: CheckpointRequest): Taken {
  const { history } = request.records;
  try {
    return take(request, readHints(history));
  } catch (error) {
    if (!(error instanceof DamagedContent)) throw error;
    logError("taking a checkpoint", error);
    discardDamaged(history.folder, error);
    return take(request, undefined);
  }
}

function take(request: CheckpointRequest, earlier: Hints | undefined): Taken {
  const { settings, records, writer, head, focus, occasion } = request;
  const { root } = records.history;
  const time = Date.now();
  const scope = new UndoScope(root, settings);
  const known = new Map(earlier?.folders.map(([path, folder]) => [fromStored(path, root), folder]));
  const repositories = new Repositories({
    root,
    writer,
    focus,
    usesGit: occasion === "background" || Math.abs(time - (head.gitWasSlow ?? 0)) > GIT_PAUSE_MS,
    earlierStates: (earlier && head.checkpoint?.state.repositories) ?? [],
    earlierScans: new Map(earlier?.scans),
  });
  const settingsKey = keyOf(JSON.stringify(settings));
  const { savedFiles, savedBytes } = sumOf([...known.values()]);
  const room = savedFiles < settings.maxFiles ? bytesForState(settings) - savedBytes : -1;
  const survey = new FolderSurvey({
    scope,
    known,
    lookAhead: new LookAhead(known),
    isAsKnown: ({ stamp, isUnsettled, smallestWaiting = Infinity }, now) =>
      stamp === now && !isUnsettled && smallestWaiting > room && earlier?.settings === settingsKey,
    enterRepository: (workTree) => repositories.enter(workTree),
  });
  const roots: State["roots"] = [[toStored(root, root), survey.add(root, "work")]];
  survey.run();
  for (const { gitDir, commonDir } of repositories.entered.map(({ places }) => places)) {
    if (isWithin(commonDir, root) || survey.gitFolders.some(({ path }) => isWithin(commonDir, path))) continue;
    roots.push([toStored(commonDir, root), survey.add(commonDir, "git", ownPartOf(gitDir, commonDir))]);
  }
  survey.run();

  const keptObjects = keepObjects(survey.gitFolders, request, earlier);
  fillInContent(survey.folders, { scope, records, saver: new Saver(writer), budgetMs: COPYING_BUDGET_MS, occasion });
  // A folder's record names those of its folders, so the deepest come first.
  const folders = survey.folders.toReversed().map((folder) => ({ folder, now: recordFolder(folder, request, time) }));
  const scans = repositories.scans();
  const hints: Hints = {
    settings: settingsKey,
    folders: folders.map(({ folder, now }) => [toStored(folder.path, root), now]),
    scans,
    keptObjects,
  };
  const isAsHinted =
    folders.length === known.size &&
    folders.every(({ folder, now }) => folder.known === now) &&
    JSON.stringify([scans, keptObjects]) === JSON.stringify([earlier?.scans, earlier?.keptObjects]);
  const state = { roots, repositories: repositories.states(survey.gitFolders) };
  const entries = survey.folders.flatMap(({ files, folders }) => [...(files ?? []), ...folders]);
  return {
    checkpoint: {
      state,
      time,
      highestInode: Math.max(survey.highestInode, newestInode(records.history)),
      unlooked: survey.unlooked.map((path) => toStored(path, root)),
    },
    hints: isAsHinted ? undefined : hints,
    hasBacklog: entries.some(([, { unsaved }]) => unsaved === "time") || scans.some(([, scan]) => scan.resumeAt),
    gitWasSlow: repositories.wasSlow,
  };
}

/** The history's lock has just been made. A file that is moved in from outside the project has a lower inode. */
function newestInode(history: History): number {
  const lock = statsOf(toBytes(lockOf(history)));
  return lock && lock.dev === statsOf(history.root)?.dev ? lock.ino : 0;
}

/** Of `worktrees/`, only this worktree's folder. */
function ownPartOf(gitDir: DiskPath, commonDir: DiskPath): ReturnType<typeof listingOf> | undefined {
  return gitDir === commonDir ? undefined : listingOf([nameWithin(gitDir, commonDir)], [], "git");
}

function keepObjects(
  gitFolders: readonly GitFolder[],
  { writer, settings }: CheckpointRequest,
  earlier: Hints | undefined,
): Hints["keptObjects"] {
  const kept: Hints["keptObjects"] = {};
  const deadline = performance.now() + Math.min(COPYING_BUDGET_MS / 2, msLeftFor("walking"));
  for (const gitFolder of gitFolders) {
    const stamp = stampOf([gitFolder]);
    for (const [path, entry] of gitFolder.objects) {
      const key = keyOf(entry.identity);
      const link = (): Hints["keptObjects"][string] => {
        const bytes = Math.min(
          megabytes(settings.maxMegabytes) * OBJECTS_SHARE_OF_QUOTA,
          roomOnDisk(writer.folder).forLarge,
        );
        const budget = { deadline: msLeftFor("walking") < Infinity ? deadline : Infinity, bytes };
        return { stamp, unsaved: linkObjects(path, keptObjectsPath(writer.folder, key), budget) };
      };
      const was = earlier?.keptObjects[key];
      kept[key] = was?.stamp === stamp && was.unsaved !== "time" ? was : link();
      Object.assign(entry, { keptObjects: key, unsaved: kept[key].unsaved });
    }
  }
  return kept;
}

/** Stores the folder's record, unless it is the known one, and puts its id into the folder's entry. */
function recordFolder(folder: SurveyedFolder, { records, writer }: CheckpointRequest, time: number): KnownFolder {
  const { known, files, folders, stamp, entry } = folder;
  const below = folders.length > 0 ? keyOf(JSON.stringify(folders)) : "";
  const store = (own: FolderRecord): string => {
    const record = [...own, ...folders].sort(([a], [b]) => (a < b ? -1 : 1));
    entry.record = writer.addJson(record);
    records.remember(entry.record, record);
    return entry.record;
  };
  if (known && !files) {
    entry.record = known.record;
    if (known.below === below) return known;
    return {
      ...known,
      below,
      record: store([...records.read(known.record)].filter(([, { kind }]) => kind !== "folder")),
    };
  }
  const regular = [...(files?.values() ?? [])].filter((file): file is FileEntry => file.kind === "file");
  const waiting = regular.filter(
    ({ unsaved, role }) => (unsaved === "many" || unsaved === "room") && role !== "generated",
  );
  return {
    stamp,
    below,
    time,
    record: store([...(files ?? [])]),
    ...totalsOf(regular),
    isUnsettled: regular.some((file) => file.unsaved === "time" || file.unsaved === "busy" || !isSettled(file, time)),
    smallestWaiting:
      waiting.length > 0 ? waiting.reduce((least, { size }) => Math.min(least, size), Infinity) : undefined,
  };
}
