import type { Config } from "../config/config.ts";
import { type CallKeys, deleteCall, listCalls, preciseTime, writeCall } from "../store/calls.ts";
import { logError } from "../store/error-log.ts";
import type { Checkpoint, Origin } from "../store/step-format.ts";
import { type ProjectStore, writeStep } from "../store/steps.ts";
import type { Bytes } from "../system/byte-paths.ts";
import { takeCheckpoint } from "./checkpoint/take.ts";
import { endUnreported } from "./end.ts";
import type { Loss } from "./loss/loss.ts";
import { unseenChanges } from "./named-changes.ts";
import { inSafeStore, saveNamed } from "./named-save.ts";
import { pruneSoon } from "./prune.ts";

/** Of the calls that were ended without the agent's word, so many are kept in case it still comes. */
const MOST_ENDED_CALLS = 40;

/** What a call needs saved in one project. */
export interface Coverage {
  project: Bytes;
  takesCheckpoint: boolean;
  loss: Loss;
}

export interface NewCall {
  keys: CallKeys;
  origin: Omit<Origin, "started">;
  settings: Config["undo"];
  inBackground?: boolean | undefined;
}

/** Saves what the call may destroy, and ends the project's calls that are still open. Throws if the named save fails. */
export function beginCall({ keys, origin, settings, inBackground }: NewCall, coverage: Coverage): void {
  const { project, takesCheckpoint, loss } = coverage;
  // Listed first: this call can take over only from those whose checkpoints are older than its own.
  const earlier = listCalls();
  const { store, checkpoint } = inSafeStore(project, loss.files, (store, id) => {
    const started = preciseTime();
    const checkpoint = takesCheckpoint ? tryCheckpoint(store, settings) : undefined;
    const named = saveNamed(loss, { store, id, settings, saved: checkpoint?.files });
    const record = { ...origin, started, project, settings, named, inBackground };
    writeCall(store, id, keys, { ...record, checkpoint: checkpoint && { ...checkpoint, scan: undefined } });
    return { store, checkpoint };
  });
  const here = earlier.filter(({ folder }) => folder === store.folder);
  for (const call of here.filter(({ open, session }) => open && (checkpoint || session === keys.session))) {
    endUnreported(call, { sessionWentOn: call.session === keys.session, checkpoint });
  }
  for (const call of here.filter(({ open }) => !open).slice(0, -MOST_ENDED_CALLS)) deleteCall(call);
  pruneSoon(store);
}

function tryCheckpoint(store: ProjectStore, settings: Config["undo"]): Checkpoint | undefined {
  try {
    return takeCheckpoint(store, settings);
  } catch (error) {
    return logError("taking a checkpoint", error);
  }
}

/** A step of its own for `rtk save`, which never learns what the command then did. */
export function saveAsStep(origin: NewCall["origin"], settings: Config["undo"], project: Bytes, loss: Loss): void {
  inSafeStore(project, loss.files, (store, id) => {
    const saved = unseenChanges(saveNamed(loss, { store, id, settings }));
    if (saved.changes.length + saved.git.length > 0)
      writeStep(store, id, { ...origin, started: preciseTime(), ...saved });
    pruneSoon(store);
  });
}
