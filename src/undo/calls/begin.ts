import {
  addCall,
  type CallKeys,
  type CallRecord,
  deleteCall,
  type NamedSave,
  newToken,
  writeCall,
} from "../../store/calls.ts";
import { logError } from "../../store/error-log.ts";
import { readHead } from "../../store/head.ts";
import { type History, openHistory } from "../../store/histories.ts";
import type { Origin, StoredPath } from "../../store/history-format.ts";
import { fromStored, originWithPaths, toStored } from "../../store/stored-paths.ts";
import { followExisting, toBytes } from "../../system/byte-paths.ts";
import { childOf, type DiskPath } from "../../system/disk-path.ts";
import { messageOf, UserError } from "../../system/errors.ts";
import { isWithin, storeRoots } from "../../system/folders.ts";
import { isSaved } from "../entry.ts";
import type { Loss, Target } from "../loss/loss.ts";
import type { UndoSettings } from "../scope.ts";
import { pruneSoon } from "../upkeep/schedule.ts";
import { releaseHeld } from "./held-files.ts";
import { unseenChanges } from "./named-changes.ts";
import { saveNamed } from "./named-save.ts";
import { type Recorder, record } from "./recorder.ts";
import { awaitsCheckpoint, passCall } from "./unreported.ts";

export interface NewCall {
  keys: CallKeys;
  origin: Origin;
  settings: UndoSettings;
  inBackground?: boolean | undefined;
}

/** What a call needs in one project. */
export interface CallCoverage {
  root: DiskPath;
  takesCheckpoint: boolean;
  loss: Loss;
  /** The paths that it says it writes, and the folders in which it runs. */
  writes: readonly DiskPath[];
  focus: readonly DiskPath[];
}

/** Saves what a call names, and then takes the checkpoint at its start. Throws if the named save fails. */
export function beginCall({ keys, origin, settings, inBackground }: NewCall, coverage: CallCoverage): void {
  const { root, takesCheckpoint, loss, writes, focus } = coverage;
  const stored = (path: DiskPath): StoredPath => toStored(path, root);
  // On the disk before anything slow begins, so that it holds even if the hook is killed.
  const { history, call, started } = inSafeStore(root, loss.files, (history, token) => {
    const named = storedNamedSave(saveNamed(loss.files, history, token, settings), root);
    // The save has the path as the disk spells it.
    const written = origin.kind === "write" ? named.entries.map(([path]) => path) : [];
    const started: CallRecord = {
      origin: originWithPaths(origin, stored),
      settings,
      inBackground,
      named,
      writes: [...new Set([...writes.map(stored), ...written])],
      position: readHead(history)?.position ?? 0,
      time: Date.now(),
      checkpoint: takesCheckpoint ? "missed" : "none",
    };
    return { history, started, call: addCall(history, token, keys, { ...started, heldBackBy: process.pid }) };
  });
  let unsaved: Target[] = [];
  try {
    record(history, settings, (recorder) => {
      const earlier = recorder.calls();
      const isOpen = earlier.some((other) => awaitsCheckpoint(other) && other.record.checkpoint !== "none");
      const isTaken =
        (takesCheckpoint || isOpen) && recorder.checkpoint({ prompt: origin.prompt, focus, mayShare: true });
      // Without a checkpoint, what they have done is not known yet.
      for (const other of isTaken || !isOpen ? earlier : [])
        passCall(recorder, other, { callerWentOn: other.caller === keys.caller });
      if (isTaken && takesCheckpoint) started.checkpoint = "taken";
      started.position = recorder.nextPosition();
      if (loss.discardsInGit?.length && isTaken) unsaved = unsavedTracked(recorder);
      writeCall(call, started);
    });
  } catch (error) {
    logError("taking a checkpoint", error);
  }
  if (unsaved.length > 0) {
    try {
      releaseHeld(history.folder, call.token);
      const named = saveNamed([...loss.files, ...unsaved], history, call.token, settings);
      writeCall(call, { ...started, named: storedNamedSave(named, root) });
    } catch (error) {
      deleteCall(call);
      throw error;
    }
  }
  pruneSoon(history);
}

/** A step of its own for `rtk save`, which never learns what the command then did. */
export function saveAsStep(origin: Origin, settings: UndoSettings, root: DiskPath, targets: readonly Target[]): void {
  inSafeStore(root, targets, (history, token) => {
    const named = saveNamed(targets, history, token, settings);
    record(history, settings, (recorder) =>
      recorder.add(origin, { files: unseenChanges(named, recorder.nextPosition()), git: [] }),
    );
    pruneSoon(history);
  });
}

const storedNamedSave = (named: NamedSave<DiskPath>, root: DiskPath): NamedSave => ({
  ...named,
  entries: named.entries.map(([path, entry]) => [toStored(path, root), entry]),
  trees: named.trees.map((path) => toStored(path, root)),
});

/** The changed tracked files that the checkpoint could only see. Git is about to write over them, whatever their size. */
function unsavedTracked({ head, records, history: { root } }: Recorder): Target[] {
  const state = head.checkpoint?.state;
  return (state?.repositories ?? []).flatMap(({ workTree, changed }) =>
    changed.flatMap(({ name }) => {
      const path = childOf(fromStored(workTree, root), name);
      const entry = state && records.lookUp(state, path);
      return entry?.kind === "file" && !isSaved(entry) && entry.unsaved !== "excluded" ? { path, unlinked: true } : [];
    }),
  );
}

/** Runs `save` in the first store where it succeeds, among those that the targets leave alone. */
function inSafeStore<T>(root: DiskPath, targets: readonly Target[], save: (history: History, token: string) => T): T {
  const problems = new Set<string>();
  for (const store of storeRoots().filter((store) => !isDestroyed(store, targets))) {
    const token = newToken();
    let history: History | undefined;
    try {
      history = openHistory(store, root);
      return save(history, token);
    } catch (error) {
      if (history) releaseHeld(history.folder, token);
      problems.add(messageOf(error).replace(/ -> '.*|, (mkdir|open|write)\b.*/s, ""));
    }
  }
  throw new UserError([...problems].join("; ") || "it would delete rtk's stores as well");
}

function isDestroyed(store: string, targets: readonly Target[]): boolean {
  const certain = targets.filter(({ isWatched }) => !isWatched);
  if (certain.length === 0) return false;
  const real = followExisting(toBytes(store));
  return certain.some(({ path, recursive }) => isWithin(path, real) || (recursive && isWithin(real, path)));
}
