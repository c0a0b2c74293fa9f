import { join } from "node:path";
import { listCalls, markEnded } from "../store/calls.ts";
import { storedPath } from "../store/snapshot-format.ts";
import { deleteSnapshot, listSnapshots, readAbout, readContents, type Snapshot } from "../store/snapshots.ts";
import type { Change, Step } from "../store/step-format.ts";
import { allProjectStores, ifWhole, listSteps, type ProjectStore, type StoredStep } from "../store/steps.ts";
import { type Bytes, statsOf, toBytes, toText } from "../system/byte-paths.ts";
import { ancestors, isWithin } from "../system/folders.ts";
import { isInProject, projectRoot } from "../system/project.ts";
import { recordSoFar } from "./end.ts";

export function projectOf(folder: Bytes): Bytes {
  const found = projectRoot(toText(folder));
  // A name that is not UTF-8 does not survive as text, but the number of folders above it does.
  return found.includes("\uFFFD") ? folder.split("/", found.split("/").length).join("/") : toBytes(found);
}

/** A folder that is gone belongs where it was. */
export function belongsTo(folder: Bytes, project: Bytes): boolean {
  if (!isWithin(folder, project)) return false;
  const existing = ancestors(folder).find((path) => path === project || statsOf(path)) ?? folder;
  return existing === project || isInProject(toText(existing), toText(project));
}

/** Outside git, a project is just a folder, and an agent may have worked from one above it. */
const isAbove = ({ project: outer }: ProjectStore, project: Bytes): boolean =>
  isWithin(project, outer) && !statsOf(join(project, ".git"));

/** The steps of a project, or with none given of all, newest first. */
export function historyOf(project: Bytes | undefined, cwd: Bytes): StoredStep[] {
  const steps = allProjectStores().flatMap((store) => {
    const stored = listSteps(store);
    if (!project || belongsTo(store.project, project)) return stored;
    const touches = (step: Step): boolean => step.changes.some(({ path }) => isWithin(path, project));
    const liesIn = ({ elsewhere }: Step): boolean => elsewhere !== undefined && belongsTo(elsewhere, project);
    if (isAbove(store, project)) return stored.filter((step) => ifWhole(step).some(touches));
    return stored.filter((step) => step.isElsewhere && ifWhole(step).some(liesIn));
  });
  const snapshots = listSnapshots(cwd).filter((snapshot) => snapshot.whole && (!project || isOf(project, snapshot)));
  return [...steps, ...snapshots.map(asStep)].sort((a, b) => b.time - a.time);
}

/** Makes steps of what has changed during calls that are still open. Only an undo ends them. */
export function recordOpenCalls(project: Bytes | undefined, { end }: { end: boolean }): void {
  const stores = allProjectStores().filter(
    (store) => !project || belongsTo(store.project, project) || isAbove(store, project),
  );
  for (const call of listCalls()) {
    if (!call.open || !stores.some(({ folder }) => folder === call.folder)) continue;
    recordSoFar(call);
    if (end) markEnded(call);
  }
}

/** Whether a bare `rtk undo` is meant for this step: it deleted or overwrote something, or it is an undo. */
export function isDestructive({ kind, changes, git, doubt }: Step): boolean {
  if (doubt === "unconfirmed") return false;
  const lost = changes.filter(({ before, role }) => before.kind !== "absent" && role !== "operation");
  const isRebuild = changes.some(({ role, after }) => role === "generated" && after?.kind === "file");
  return kind === "undo" || git.some(({ loses }) => loses) || lost.some(({ role }) => !role || !isRebuild);
}

function isOf(project: Bytes, snapshot: Snapshot): boolean {
  try {
    const { cwd, within } = readAbout(snapshot);
    return belongsTo(cwd, project) || belongsTo(within, project);
  } catch {
    // A damaged one is shown everywhere, so that it can be purged and no older one is restored in its place.
    return true;
  }
}

/** A snapshot is a step whose end nobody saw. */
function asStep(snapshot: Snapshot): StoredStep {
  const { id, time, folder } = snapshot;
  const read = (): Step => {
    const { command, cwd } = readAbout(snapshot);
    const { entries, git, skipped } = readContents(snapshot);
    const saved = entries.map(({ path, ...state }, index): Change => {
      return { path, before: state.kind === "file" ? { ...state, stored: storedPath(".", index) } : state };
    });
    return {
      kind: command.startsWith("rtk undo ") ? "undo" : "save",
      command,
      cwd,
      started: time,
      changes: [...saved, ...skipped.map((path): Change => ({ path, before: { kind: "folder", leftOut: "cache" } }))],
      git: git.map((before, index) => ({ before, pack: `${index}.pack`, loses: true })),
    };
  };
  return { id, time, folder, read, remove: () => deleteSnapshot(snapshot) };
}
