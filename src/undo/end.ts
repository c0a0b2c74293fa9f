import { join } from "node:path";
import { callExists, deleteCall, markEnded, readCall, type StoredCall } from "../store/calls.ts";
import { contentName, linksFolder } from "../store/content.ts";
import { logError } from "../store/error-log.ts";
import { reportsEnds } from "../store/sessions.ts";
import type { CallRecord, Change, Checkpoint, NamedSave, Step } from "../store/step-format.ts";
import {
  ifWhole,
  lacksReportedEnd,
  listSteps,
  type ProjectStore,
  removeProvisional,
  writeStep,
} from "../store/steps.ts";
import type { Bytes } from "../system/byte-paths.ts";
import { isWithin } from "../system/folders.ts";
import { rmSync } from "../system/fs.ts";
import { compareCheckpoints, type Difference } from "./checkpoint/compare.ts";
import { takeCheckpoint } from "./checkpoint/take.ts";
import { isSame, wasAltered } from "./file-state.ts";
import { namedChanges, unseenChanges, withItsEnd } from "./named-changes.ts";

/** Makes a step of what changed during a call, now that the agent has reported its end. */
export function endReported(call: StoredCall): void {
  const record = readCall(call);
  if (!record || record.inBackground) return;
  const store = { project: record.project, folder: call.folder };
  const { changes, git, overlapped } = differenceOf(call, record, store);
  keep(call, record, store, { changes, git, doubt: overlapped ? "overlapped" : undefined });
  deleteCall(call);
  removeProvisional(store, call.id);
  dropUnusedLinks(call, record.named, changes);
}

export interface Unreported {
  /** The same session has made another call. */
  sessionWentOn?: boolean;
  /** The project as it is now, if that is known. */
  checkpoint?: Checkpoint | undefined;
}

/** Ends a call with no word from the agent. Never throws: the call then stays open. */
export function endUnreported(call: StoredCall, circumstances: Unreported): void {
  try {
    recordSoFar(call, circumstances);
    markEnded(call);
  } catch (error) {
    logError("taking a checkpoint", error);
  }
}

/** Makes a step of what has changed since a call began. A later one for the same call takes its place. */
export function recordSoFar(call: StoredCall, { sessionWentOn = false, checkpoint }: Unreported = {}): void {
  const record = readCall(call);
  if (!record) return;
  const store = { project: record.project, folder: call.folder };
  const { changes, git, namedAreIntact } = differenceOf(call, record, store, checkpoint);
  const wouldBeReported = reportsEnds(call.session) && !record.inBackground;
  if (changes.length + git.length === 0 && namedAreIntact && sessionWentOn && !wouldBeReported) {
    // It may have been one of several calls that begin together, and be about to run.
    const { changes, git } = unseenChanges(record.named);
    keep(call, record, store, { changes: record.kind === "shell" ? changes : [], git, doubt: "unconfirmed" });
    return;
  }
  // A refused call and an interrupted one look alike. What users edit meanwhile, they seldom delete.
  const deletes = changes.some(
    ({ before, after, role }) => !role && before.kind === "file" && after?.kind === "absent",
  );
  const likelyRefused = wouldBeReported && (namedAreIntact || (sessionWentOn && !deletes));
  keep(call, record, store, { changes, git, doubt: likelyRefused ? "unconfirmed" : "late" });
}

function keep(call: StoredCall, record: CallRecord, store: ProjectStore, step: Difference & Pick<Step, "doubt">): void {
  const { kind, command, cwd, started, agent, prompt } = record;
  if (step.changes.length + step.git.length === 0) removeProvisional(store, call.id);
  else writeStep(store, call.id, { kind, command, cwd, started, agent, prompt, ...step });
  // Its real end may have come meanwhile.
  if (!callExists(call)) removeProvisional(store, call.id);
}

function differenceOf(
  call: StoredCall,
  record: CallRecord,
  store: ProjectStore,
  known?: Checkpoint,
): Difference & { overlapped: boolean; namedAreIntact: boolean } {
  const { checkpoint: before, named, settings } = record;
  const isAlike = known && (known.repository === undefined) === (before?.repository === undefined);
  const after =
    before &&
    (isAlike ? withoutScanned(known, before, store.project) : takeCheckpoint(store, settings, { after: before }));
  const own = namedChanges(record, store, after);
  const isCovered = (path: Bytes): boolean => {
    const state = named.files[path];
    return state ? !state.leftOut && !wasAltered(state, store.folder) : own.has(path);
  };
  const observed =
    before && after && compareCheckpoints({ store, settings, before, after, isCovered, trees: named.trees });
  const namedGit = named.git.flatMap(withItsEnd);
  const namesSomething = named.git.length > 0 || Object.values(named.files).some(({ kind }) => kind !== "absent");
  const namedAreIntact = namesSomething && own.size === 0 && namedGit.length === 0;

  const merged = new Map([...own, ...(observed?.changes ?? []).map((change) => [change.path, change] as const)]);
  const meanwhile = listSteps(store)
    .filter(({ id, time }) => id !== call.id && time > record.started)
    .flatMap(ifWhole);
  const exact = meanwhile.filter(
    ({ kind, started }) => (kind === "write" || kind === "undo") && started > record.started,
  );
  const changes = withoutOthers(withoutMovedContent([...merged.values()]), record.kind === "shell" ? exact : []);
  const isOnlyAnUndo = changes.length === 0 && exact.some(({ kind }) => kind === "undo");
  const git = isOnlyAnUndo ? [] : [...namedGit, ...(observed?.git ?? [])];
  const overlapped = before !== undefined && meanwhile.some((step) => step.kind === "shell" && !lacksReportedEnd(step));
  return { changes, git, overlapped, namedAreIntact };
}

/** The checkpoint at a call's start also holds clean files that git cannot vouch for, which are not new. */
function withoutScanned(checkpoint: Checkpoint, before: Checkpoint, project: Bytes): Checkpoint {
  const scanned = new Set(checkpoint.scan?.inexact.filter((path) => !before.files[path]));
  for (const { path } of checkpoint.repository?.entries ?? []) scanned.delete(join(project, path));
  if (scanned.size === 0) return checkpoint;
  return {
    ...checkpoint,
    files: Object.fromEntries(Object.entries(checkpoint.files).filter(([path]) => !scanned.has(path))),
  };
}

/** A folder that was not looked into may have been moved into sight. What it holds is not new, and must never be removed. */
function withoutMovedContent(changes: readonly Change[]): Change[] {
  const unseen = new Map(
    changes.flatMap(({ before }) =>
      before.kind === "folder" && before.leftOut ? [[before.identity, before.leftOut]] : [],
    ),
  );
  const moved = changes.filter(({ after }) => after?.kind === "folder" && after.identity && unseen.has(after.identity));
  return changes.flatMap((change) => {
    const folder = moved.find(({ path }) => isWithin(change.path, path));
    if (!folder?.after) return change;
    if (folder === change) return { ...change, after: { ...folder.after, leftOut: unseen.get(folder.after.identity) } };
    return change.before.kind === "absent" ? [] : change;
  });
}

/** A write tool's step and an undo hold exactly their own changes, so a call that ran at the same time need not. */
function withoutOthers(changes: Change[], others: readonly Step[]): Change[] {
  const theirs = new Map(others.flatMap((step) => step.changes.map((change) => [change.path, change])));
  return changes.filter(({ path, before, after }) => {
    const other = theirs.get(path);
    // An undo that was killed has no end.
    return !(other && after && isSame(other.before, before) && isSame(other.after ?? after, after));
  });
}

/** A link to a file that lives on would hold its space after a later deletion. */
function dropUnusedLinks({ folder, id }: StoredCall, named: NamedSave, changes: readonly Change[]): void {
  const linked = Object.values(named.files).flatMap(
    (state) => (state.kind === "file" && state.linked && state.stored) || [],
  );
  if (linked.length === 0) return;
  const unused = new Set(linked).difference(new Set(changes.map(({ before }) => contentName(before))));
  if (unused.size === linked.length) rmSync(linksFolder(folder, id), { recursive: true, force: true });
  else for (const name of unused) rmSync(join(folder, name), { force: true });
}
