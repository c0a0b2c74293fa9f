import { join } from "node:path";
import { callsOf, deleteCall, readCall } from "../../store/calls.ts";
import { bytesOnDisk } from "../../store/content.ts";
import { logError } from "../../store/error-log.ts";
import { forgetHints, type Head, newHead, readHead, whileLocked, writeHead } from "../../store/head.ts";
import { deleteHistory, type History } from "../../store/histories.ts";
import type { Entry, FileChange, Step } from "../../store/history-format.ts";
import { DAY_MS, HOUR_MS } from "../../store/retention.ts";
import { ifWhole, type LoggedStep, StepFiles } from "../../store/steps.ts";
import { msLeftFor } from "../../system/deadline.ts";
import { listFiles, rmSync, statSync } from "../../system/fs.ts";
import { roleOf } from "../entry.ts";
import { megabytes, type UndoSettings } from "../scope.ts";
import { Inventory } from "./inventory.ts";
import { droppedObjects, removeEmptySets } from "./old-objects.ts";
import { pruneSoon } from "./schedule.ts";

/** Of the calls and undos. The user's own steps among them stay too. */
const MOST_STEPS = 2000;
/** Pruning begins and ends below the quota, so that the quota holds and not every call has to prune. */
const SHARE = { full: 0.95, pruned: 0.8, stepFiles: 0.25 };
const TIME_TO_PRUNE_MS = 6000;
/** A named save that is being made is in no record yet. */
const UNRECORDED_MS = 60_000;

/** Under the history's lock, after something was stored. */
export function keepWithinQuota(history: History, head: Head, settings: UndoSettings): void {
  if (head.bytes <= megabytes(settings.maxMegabytes) * SHARE.full) return;
  try {
    if (msLeftFor("comparing") > TIME_TO_PRUNE_MS) prune(history, head, settings);
    else pruneSoon(history, { atOnce: true });
  } catch (error) {
    logError("clearing out old data", error);
  }
}

/** Deletes what is past the age, and the content that no longer fits the project's quota. */
export function pruneHistory(history: History, settings: UndoSettings): void {
  const isIdle = whileLocked(history, () => {
    const oldest = Date.now() - settings.maxAgeDays * DAY_MS;
    const head = readHead(history) ?? newHead();
    const lastUsed = statSync(join(history.folder, "head"), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    for (const call of callsOf(history)) {
      // No agent reports the end of a call after a day.
      if ((readCall(call)?.time ?? 0) < (call.stage === "open" ? oldest : Math.max(oldest, Date.now() - DAY_MS)))
        deleteCall(call);
    }
    const isStale = (head.checkpoint?.time ?? lastUsed) < oldest && callsOf(history).length === 0;
    if (isStale) {
      head.checkpoint = undefined;
      forgetHints(history);
    }
    return prune(history, head, settings) === 0 && isStale;
  });
  if (isIdle) deleteHistory(history);
}

/** Something that may be given up, as a whole. */
interface Dispensable {
  /** The lower, the longer it stays. */
  rank: number;
  /** The files that hold it, by name in the history's folder. */
  files(): string[];
  /** A deletion that was kept as links and could never fit: the one that most needs undoing. */
  isSpared?: boolean;
  giveUp?(): void;
}

/** Gives the number of steps that are left. */
function prune(history: History, head: Head, settings: UndoSettings): number {
  const quota = megabytes(settings.maxMegabytes);
  const stepFiles = new StepFiles(history);
  const { steps, bytes: stepBytes } = dropOldSteps(stepFiles, settings);
  const inventory = new Inventory(history);
  inventory.keepLive(head);
  // A call may never run, and its large deletion must not push out the work of all earlier steps.
  let spared = inventory.keepNamed();
  const objects = droppedObjects(history, head, steps.at(-1)?.position);
  for (const [name, stats] of objects.files) inventory.files.set(name, stats);

  const replaced = objectsReplaced(steps);
  const marked = new Set<LoggedStep>();
  const dispensable = [
    ...contentOf(steps, inventory, quota, marked),
    ...objects.groups.map(
      ({ key, names, rank }): Dispensable => ({ rank, files: () => names, isSpared: replaced.has(key) }),
    ),
  ];
  const isOver = stepBytes + objects.copiedBytes + inventory.costOf([...inventory.files.keys()]) > quota * SHARE.pruned;
  const room = (isOver ? quota * SHARE.pruned : Infinity) - stepBytes - objects.copiedBytes;
  for (const { files, isSpared, giveUp } of dispensable.sort((a, b) => a.rank - b.rank)) {
    const names = files();
    const cost = inventory.costOf(names);
    const fits = cost === 0 || inventory.keptBytes - spared + cost <= room;
    if (fits || isSpared) inventory.keep(names);
    else giveUp?.();
    if (!fits && isSpared) spared += cost;
  }
  // The other way round than in storing: steps stop naming content before it goes.
  for (const logged of marked) ifRoom(() => stepFiles.write(logged.id, logged.read(), logged.position));
  head.sweeps++;
  ifRoom(() => writeHead(history, head));
  inventory.sweep(
    (name, { ctimeMs }) => /^held\/(?!clones)|\.part$/.test(name) && Math.abs(Date.now() - ctimeMs) < UNRECORDED_MS,
  );
  removeEmptySets(history, objects);
  for (const part of listFiles(history.folder, "*.part*"))
    if (Date.now() - statSync(part).ctimeMs > HOUR_MS) rmSync(part, { force: true });
  // What could not be made to fit must not make every call prune again.
  head.bytes = Math.min(
    inventory.keptBytes - spared + stepBytes + objects.copiedBytes,
    (quota * (SHARE.pruned + SHARE.full)) / 2,
  );
  writeHead(history, head);
  return steps.length;
}

/** The kept objects of the repositories that an undo has removed within the last hour. */
function objectsReplaced(steps: readonly LoggedStep[]): Set<string> {
  const undos = steps
    .flatMap((logged) => ifWhole(logged) ?? [])
    .filter(({ takesBack, time }) => takesBack && Date.now() - time < HOUR_MS);
  return new Set(
    undos.flatMap(({ files }) => files.flatMap(({ before }) => (before.kind === "folder" && before.keptObjects) || [])),
  );
}

/** On a full disk, deleting comes first. */
function ifRoom(write: () => unknown): void {
  try {
    write();
  } catch (error) {
    logError("clearing out old data", error);
  }
}

function dropOldSteps(
  stepFiles: StepFiles,
  { maxAgeDays, maxMegabytes }: UndoSettings,
): { steps: LoggedStep[]; bytes: number } {
  const oldest = Date.now() - maxAgeDays * DAY_MS;
  const steps: LoggedStep[] = [];
  let [bytes, calls, isFull] = [0, 0, false];
  for (const logged of stepFiles.all()) {
    const stats = statSync(logged.path, { throwIfNoEntry: false });
    const size = bytesOnDisk(stats?.size ?? 0);
    isFull ||= calls >= MOST_STEPS || (calls > 0 && bytes + size > megabytes(maxMegabytes) * SHARE.stepFiles);
    if (isFull || (ifWhole(logged)?.time ?? stats?.mtimeMs ?? 0) < oldest) rmSync(logged.path, { force: true });
    else {
      steps.push(logged);
      bytes += size;
      calls += logged.kind === "user" ? 0 : 1;
    }
  }
  return { steps, bytes };
}

/** Large content goes before small and old before new, file by file. Build output goes first, and lost work last. */
function contentOf(
  steps: readonly LoggedStep[],
  inventory: Inventory,
  quota: number,
  marked: Set<LoggedStep>,
): Dispensable[] {
  let hasSpared = false;
  return steps.flatMap((logged, age) => {
    const step = ifWhole(logged);
    if (!step) return [];
    const linkedBytes = step.files.reduce((sum, change) => sum + (isLinkedWork(change) ? sizeOf(change.before) : 0), 0);
    const isOversize = linkedBytes > quota * SHARE.pruned && !hasSpared;
    hasSpared ||= isOversize;
    const isFresh = Date.now() - step.time < HOUR_MS;
    const lost = new Set(step.lost);
    const files = step.files.flatMap((change) =>
      (["before", "after"] as const).flatMap((end): Dispensable[] => {
        const entry = change[end];
        if (entry.kind !== "file" || !(entry.content || entry.held)) return [];
        const weight = weightOf(step, change, lost.has(change.path)) * (end === "after" || entry.isInGit ? 10 : 1);
        const giveUp = (): void => {
          if (entry.isInGit || entry.unsaved) return;
          change[end] = { ...entry, held: undefined, isLinked: undefined, unsaved: "pruned" };
          marked.add(logged);
        };
        // Without what an undo has replaced, that undo would have cost work.
        const isReplaced = end === "before" && !!step.takesBack && roleOf(change) !== "generated";
        const isSpared =
          (isFresh && (isReplaced || !!entry.isLinked)) || (!!entry.isLinked && isOversize && isLinkedWork(change));
        return [
          {
            rank: bytesOnDisk(entry.size) * (age + 1) * weight,
            files: () => inventory.filesOf(entry),
            isSpared,
            giveUp,
          },
        ];
      }),
    );
    // A state is needed only to show a file that its step did not change.
    const states = [step.start, step.end].flatMap((id) =>
      id ? { rank: quota * 1e6 + age, files: () => inventory.filesOfStoredState(id) } : [],
    );
    return [...files, ...states];
  });
}

const sizeOf = (entry: Entry): number => (entry.kind === "file" ? entry.size : 0);

const isLinkedWork = (change: FileChange): boolean =>
  change.before.kind === "file" && !!change.before.isLinked && roleOf(change) !== "generated";

const weightOf = ({ kind, takesBack }: Step, change: FileChange, isLost: boolean): number =>
  roleOf(change) === "generated" ? 1e4 : isLost || takesBack ? 0.01 : kind === "user" ? 10 : 1;
