import { join } from "node:path";
import type { Config } from "../config/config.ts";
import { ContentWriter, DamagedContent } from "../store/content.ts";
import { type Checkpoint, readHead, readHints } from "../store/head.ts";
import { allHistories, type History, isCurrent } from "../store/histories.ts";
import type { Entry, Unsaved } from "../store/history-format.ts";
import { follow, ifReachable, onDisk, toBytes, toText } from "../system/byte-paths.ts";
import { childOf, type DiskPath, diskPath } from "../system/disk-path.ts";
import { accessSync, constants, mkdtempSync, rmSync } from "../system/fs.ts";
import { isTooWide, temporaryFolders } from "../system/project.ts";
import { entryAt } from "./disk.ts";
import { isPartOf, projectOf } from "./projects.ts";
import { megabytes, UndoScope, type UndoSettings } from "./scope.ts";
import { bytesForState, type Filling, fillInContent } from "./state/fill.ts";
import { Records } from "./state/records.ts";
import { Repositories } from "./state/repositories.ts";
import { FolderSurvey } from "./state/survey.ts";

const historyOf = (root: DiskPath): History | undefined =>
  allHistories().find((history) => history.root === root && isCurrent(history));

export function lastCheckpointOf(root: DiskPath): Checkpoint | undefined {
  const history = historyOf(root);
  return history && readHead(history)?.checkpoint;
}

/** What the project's last checkpoint, or the copy ahead of it, could not save. Caches and build output go without saying. */
export function unsavedNow(root: DiskPath): Map<Unsaved, [DiskPath, Entry][]> {
  const history = historyOf(root);
  const record = history && readHints(history)?.folders.find(([path]) => path === "")?.[1].record;
  if (!history || !record) return new Map();
  try {
    return byReason(new Records(history).below(root, { kind: "folder", record }));
  } catch (error) {
    if (error instanceof DamagedContent) return new Map([["damaged", [[root, { kind: "folder" }]]]]);
    throw error;
  }
}

/** What a checkpoint would leave unsaved now, given all the time that it needs. Nothing is stored. */
export function unprotectedIn(root: DiskPath, settings: UndoSettings): Map<Unsaved, [DiskPath, Entry][]> {
  const folder = mkdtempSync(join(temporaryFolders()[0] ?? "", "rtk-survey-"));
  try {
    const [scope, writer] = [new UndoScope(root, settings), new ContentWriter(folder)];
    const repositories = Repositories.afresh(root, writer);
    const survey = new FolderSurvey({
      scope,
      known: new Map(),
      isAsKnown: () => false,
      enterRepository: (top) => repositories.enter(top),
    });
    survey.add(root, "work");
    survey.run();
    const isReadable = (path: DiskPath): boolean =>
      ifReachable(() => accessSync(onDisk(path), constants.R_OK) ?? true) ?? false;
    const saver: Filling["saver"] = {
      clone: () => undefined,
      save: (path, entry) =>
        isReadable(path) ? { ...entry, content: "readable" } : { ...entry, unsaved: "unreadable" },
    };
    fillInContent(survey.folders, {
      scope,
      saver,
      records: new Records({ root, folder }),
      budgetMs: Infinity,
      occasion: "start",
    });
    return byReason(
      survey.folders.flatMap(({ path, files = [], folders }) =>
        [...files, ...folders].map(([name, entry]): [DiskPath, Entry] => [childOf(path, name), entry]),
      ),
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function byReason(entries: Iterable<[DiskPath, Entry]>): Map<Unsaved, [DiskPath, Entry][]> {
  const isOfNote = ([, { unsaved, role }]: [DiskPath, Entry]): boolean =>
    !!unsaved && unsaved !== "cache" && role !== "generated";
  return Map.groupBy(Iterator.from(entries).filter(isOfNote), ([, { unsaved }]) => unsaved ?? "damaged");
}

/** Whether a file that a line in `cwd` spells out will be saved before the line runs. */
export function undoCovers(file: string, cwd: string, { undo: settings }: Config): boolean {
  const [found, root] = [follow("/", toBytes(file)), projectOf(toBytes(cwd))];
  if (!found || !settings.checkpoints || isTooWide(toText(root))) return false;
  const path = diskPath(found);
  const [entry, scope] = [entryAt(path), new UndoScope(root, settings)];
  if (entry.kind !== "file" || scope.excludes(path) || !isPartOf(path, root)) return false;
  if (!scope.includes(path) && scope.isInCache(path)) return false;
  const largest = scope.includes(path) ? Infinity : megabytes(settings.maxFileMegabytes);
  if (entry.size > Math.min(largest, bytesForState(settings))) return false;
  const history = historyOf(root);
  const state = history && readHead(history)?.checkpoint?.state;
  try {
    const unsaved = state && new Records(history).lookUp(state, path)?.unsaved;
    return !unsaved || unsaved === "time" || unsaved === "busy";
  } catch {
    return false;
  }
}
