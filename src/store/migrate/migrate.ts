import { join } from "node:path";
import type { DiskPath } from "../../system/disk-path.ts";
import { messageOf } from "../../system/errors.ts";
import { isWithin, storeRoots } from "../../system/folders.ts";
import { accessSync, constants, existsSync } from "../../system/fs.ts";
import { listCalls } from "../calls.ts";
import { logError } from "../error-log.ts";
import { type Head, newHead, positionAfter, readHead, whileLocked, writeHead } from "../head.ts";
import { allHistories, type History, openHistory } from "../histories.ts";
import { withLock } from "../lock.ts";
import { readJsonFile } from "../records.ts";
import { StepFiles } from "../steps.ts";
import type { Engine } from "./engine.ts";
import { Importer } from "./importer.ts";
import { convertCall, tokenOf } from "./open-calls.ts";
import { storeRootsFrom } from "./places.ts";
import type { ReleasedCall } from "./released-format.ts";
import {
  deleteEmptyAreas,
  deleteReleasedCall,
  deleteReleasedProject,
  projectsWithSnapshots,
  projectsWithSteps,
  type ReleasedProject,
} from "./released-stores.ts";
import { convertStep } from "./steps.ts";

// Old data goes only once all of its project is in the new format, and every write can be made twice. So a kill or a
// full disk loses nothing, and the next try goes on from there.

/** The history's lock is let go this often, for longer than a hook waits between its tries. */
const TURN_MS = { working: 300, pausing: 15 };

/**
 * Turns what earlier releases stored, as far as it is found from `cwd`, into today's format. Says so if that fails for
 * a project at `cwd`. Its newest steps come first, so that an undo never takes an older one in place of a missing one.
 */
export function migrate(cwd: DiskPath, engine: Engine): string | undefined {
  const { stores, projects } = findReleased(cwd, engine);
  const left: ReleasedProject[] = [];
  let failure: unknown;
  for (const project of projects) {
    const isHere = isWithin(cwd, project.root) || (cwd !== "/" && isWithin(project.root, cwd));
    try {
      if ((isHere && failure) || !migrateProject(project, isHere, engine)) left.push(project);
    } catch (error) {
      left.push(project);
      logError("migrating old data", error);
      if (isHere) failure ??= error;
    }
  }
  deleteEmptyAreas(stores, left);
  return failure
    ? `some steps of an earlier release are kept, but cannot be converted now: ${messageOf(failure)}`
    : undefined;
}

/** All that a hook has to do: a call must be in today's format before it ends or another begins. Never throws. */
export function migrateOpenCalls(engine: Engine): void {
  for (const project of projectsWithSteps().filter(({ calls }) => calls.length > 0)) {
    try {
      importCalls(project, new Importer(openHistory(project.store, project.root)), engine);
    } catch (error) {
      logError("migrating old data", error);
    }
  }
}

/** Deletes what earlier releases stored of some projects. It writes nothing, so that it works on a full disk. */
export function purgeReleased(cwd: DiskPath, isMeant: (root: DiskPath) => boolean, engine: Engine): void {
  const { stores, projects } = findReleased(cwd, engine);
  const left = projects.filter(({ root }) => !isMeant(root));
  for (const project of projects) if (!left.includes(project)) deleteReleasedProject(project);
  deleteEmptyAreas(stores, left);
}

function findReleased(cwd: DiskPath, engine: Engine): { stores: string[]; projects: ReleasedProject[] } {
  const withSteps = projectsWithSteps();
  const stores = [...new Set([cwd, ...withSteps.map(({ root }) => root)].flatMap(storeRootsFrom))];
  const withSnapshots = projectsWithSnapshots(stores, (folder = cwd) => engine.projectOf(folder));
  return { stores, projects: [...withSteps, ...withSnapshots] };
}

/**
 * True if the old data has gone. Where its own store is read-only or full, a project that `isNeeded` now is copied to
 * another store, and the old data stays until a later try can move it.
 */
function migrateProject(project: ReleasedProject, isNeeded: boolean, engine: Engine): boolean {
  // Snapshots may be in a `.git`, which is no store of today's.
  const [home = project.store] = storeRoots().includes(project.store) ? [] : storeRoots();
  let failure: unknown;
  for (const store of new Set([home, ...(isNeeded ? storeRoots() : [])])) {
    try {
      const history = openHistory(store, project.root);
      return withLock(join(history.folder, "migrating"), () => {
        // Another process may have come first.
        if (!project.folders.some(existsSync)) return true;
        const importer = new Importer(history);
        importCalls(project, importer, engine);
        importSteps(project, importer, engine);
        if (store !== home || !project.folders.every(isWritable)) return false;
        deleteReleasedProject(project);
        return true;
      });
    } catch (error) {
      failure ??= error;
    }
  }
  throw failure;
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Runs `work` under the history's lock, and stores where the log then stands. */
function withHead<T>({ history, writer }: Importer, work: (head: Head) => T): T {
  return whileLocked(history, () => {
    const head = readHead(history) ?? newHead(new StepFiles(history).all()[0]?.position);
    const result = work(head);
    writeHead(history, { ...head, bytes: head.bytes + writer.addedBytes });
    writer.addedBytes = 0;
    return result;
  });
}

function importCalls({ calls, store }: ReleasedProject, importer: Importer, engine: Engine): void {
  const { history } = importer;
  // Only the newest can have its checkpoint as the history's latest.
  for (const file of calls.toReversed()) {
    whileLocked(history, () => {
      const call = readJsonFile<ReleasedCall>(file.path);
      const isDone =
        listCalls().some(({ token }) => token === tokenOf(file)) ||
        otherLogs(history).some((log) => log.all().some(({ id }) => id === file.id));
      if (call?.named && !isDone) {
        const addCall = withHead(importer, (head) => {
          head.position = positionAfter(head.position);
          return convertCall(file, call, head, { importer, engine, folder: file.folder, position: head.position });
        });
        addCall();
      }
      if (isWithin(history.folder, store)) deleteReleasedCall(file);
    });
  }
}

const otherLogs = ({ root, folder }: History): StepFiles[] =>
  allHistories().flatMap((other) => (other.root === root && other.folder !== folder ? new StepFiles(other) : []));

function importSteps(project: ReleasedProject, importer: Importer, engine: Engine): void {
  const { history } = importer;
  const all = project.steps();
  const others = otherLogs(history);
  const isHome = isWithin(history.folder, project.store) || !storeRoots().includes(project.store);
  const known = [new StepFiles(history), ...(isHome ? [] : others)].flatMap((log) => log.all());
  const done = new Set([...known, ...project.calls].map(({ id }) => id));
  const pending = all.filter(({ id }) => !done.has(id));
  const paths = new Set(pending.flatMap(({ step }) => step?.changes.map(({ path }) => path) ?? []));
  const ignored = engine.ignoredAmong(history.root, [...paths]);
  while (pending.length > 0) {
    withHead(importer, (head) => {
      const [log, pause] = [new StepFiles(history), performance.now() + TURN_MS.working];
      for (let file = pending.pop(); file; file = performance.now() < pause ? pending.pop() : undefined) {
        const { id, folder, position } = file;
        const step = convertStep(file, all.slice(0, all.indexOf(file)), ignored, {
          importer,
          engine,
          folder,
          position,
        });
        head.bytes += log.write(id, step, position);
        head.position = Math.max(head.position, position);
      }
    });
    if (pending.length > 0) Bun.sleepSync(TURN_MS.pausing);
  }
  // These are the copies that a try has made while this store was read-only or full.
  for (const log of isHome ? others : []) for (const { id } of all) log.remove(id);
}
