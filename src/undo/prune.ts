import { dirname, join } from "node:path";
import type { Config } from "../config/config.ts";
import { deleteCall, listCalls, readCall } from "../store/calls.ts";
import { contentName, sweepContent } from "../store/content.ts";
import { logError } from "../store/error-log.ts";
import { OWNER_ONLY_FILE } from "../store/location.ts";
import { DAY_MS, HOUR_MS } from "../store/retention.ts";
import { deleteSnapshot, listSnapshots } from "../store/snapshots.ts";
import type { Change, FileState, GitChange, Step } from "../store/step-format.ts";
import {
  allProjectStores,
  forgetCheckpoint,
  ifWhole,
  latestCheckpoint,
  listSteps,
  type ProjectStore,
  type StoredStep,
} from "../store/steps.ts";
import type { Bytes } from "../system/byte-paths.ts";
import { isWithin } from "../system/folders.ts";
import { rmSync, statSync, writeFileSync } from "../system/fs.ts";
import { belongsTo } from "./history.ts";
import { looksGenerated, megabytes } from "./left-out.ts";

const MOST_STEPS = 2000;

/** Starts `rtk undo --prune` about once an hour, in a process that nothing waits for. */
export function pruneSoon({ folder }: ProjectStore): void {
  try {
    const stamp = join(dirname(folder), "pruned");
    const last = statSync(stamp, { throwIfNoEntry: false })?.mtimeMs;
    if (last !== undefined && Math.abs(Date.now() - last) < HOUR_MS) return;
    writeFileSync(stamp, "", { mode: OWNER_ONLY_FILE });
    if (last === undefined) return;
    Bun.spawn([process.execPath, "undo", "--prune"], {
      cwd: "/",
      detached: true,
      stdio: ["ignore", "ignore", "ignore"],
    }).unref();
  } catch (error) {
    logError("clearing out old data", error);
  }
}

/** Deletes what is past the age, and the content that no longer fits its own project's share. */
export function pruneProject(store: ProjectStore, { maxAgeDays, maxMegabytes }: Config["undo"]): void {
  const oldest = Date.now() - maxAgeDays * DAY_MS;
  for (const call of listCalls().filter(({ folder }) => folder === store.folder)) {
    // No agent reports the end of a call after a day.
    if (call.time < (call.open ? oldest : Math.max(oldest, Date.now() - DAY_MS))) deleteCall(call);
  }
  if ((latestCheckpoint(store)?.time ?? 0) < oldest) forgetCheckpoint(store);
  // Read before the steps, since a call may become a step at any moment.
  const kept = contentInUse(store);
  for (const [index, step] of listSteps(store).entries()) if (step.time < oldest || index >= MOST_STEPS) step.remove();
  const steps = listSteps(store).flatMap((stored) => ifWhole(stored).map((step) => ({ ...step, time: stored.time })));

  let room = megabytes(maxMegabytes);
  let keptOversize = false;
  for (const generated of [false, true]) {
    for (const { changes, git, time } of steps) {
      const part = changes.filter((change) => isGenerated(change, store.project) === generated);
      const sizes = sizesOf(part, generated ? [] : git, store.folder);
      const bytes = [...sizes].reduce((sum, [name, size]) => sum + (kept.has(name) ? 0 : size), 0);
      // A large deletion is the one that most needs undoing, and could never fit. The newest of them stays.
      const isException: boolean = !generated && !keptOversize && bytes > megabytes(maxMegabytes);
      if (bytes > room && !isException && Date.now() - time > HOUR_MS) continue;
      keptOversize ||= isException;
      if (bytes <= room) room -= bytes;
      for (const name of sizes.keys()) kept.add(name);
    }
  }
  // What a hook is storing at this moment is in no record yet.
  sweepContent(store.folder, kept, Date.now() - HOUR_MS);
  const isIdle = statSync(store.folder).mtimeMs < oldest && kept.size === 0 && listSteps(store).length === 0;
  if (isIdle) rmSync(store.folder, { recursive: true, force: true });
}

export function pruneSnapshots(cwd: Bytes, { maxAgeDays }: Config["undo"]): void {
  for (const snapshot of listSnapshots(cwd)) {
    if (Date.now() - snapshot.time > (snapshot.whole ? maxAgeDays * DAY_MS : HOUR_MS)) deleteSnapshot(snapshot);
  }
}

/** Deletes steps and all content that only they need. It writes nothing, so that it works on a full disk. */
export function purgeSteps(steps: readonly StoredStep[], cwd: Bytes): void {
  for (const step of steps) step.remove();
  for (const store of allProjectStores().filter(({ folder }) => steps.some((step) => step.folder === folder))) {
    for (const call of listCalls()) {
      if (call.folder === store.folder && (!call.open || steps.some(({ id }) => id === call.id))) deleteCall(call);
    }
    forgetCheckpoint(store);
    const kept = contentInUse(store);
    const namesOf = ({ changes, git }: Step): string[] => [...sizesOf(changes, git, store.folder).keys()];
    for (const name of listSteps(store).flatMap(ifWhole).flatMap(namesOf)) kept.add(name);
    sweepContent(store.folder, kept, Number.POSITIVE_INFINITY);
  }
  // What a killed save has left may hold the secret too.
  for (const snapshot of listSnapshots(cwd)) if (!snapshot.whole) deleteSnapshot(snapshot);
}

/** Deletes all that is stored for a project, or with none given for all. */
export function purgeProject(project: Bytes | undefined): void {
  for (const store of allProjectStores().filter((store) => !project || belongsTo(store.project, project))) {
    for (const call of listCalls()) if (call.folder === store.folder) deleteCall(call);
    forgetCheckpoint(store);
    rmSync(store.folder, { recursive: true, force: true });
  }
}

const isGenerated = ({ path, role }: Change, project: Bytes): boolean =>
  role === "generated" || (isWithin(path, project) && looksGenerated(path, project));

/** What the latest checkpoint and the calls in progress need. */
function contentInUse(store: ProjectStore): Set<string> {
  const checkpoint = latestCheckpoint(store);
  const calls = listCalls().flatMap((call) => (call.folder === store.folder && readCall(call)) || []);
  const files = [checkpoint?.files, ...calls.flatMap((call) => [call.checkpoint?.files, call.named.files])];
  const states = files.flatMap((some): FileState[] => Object.values(some ?? {}));
  const packs = calls.flatMap(({ named }) => named.git.flatMap(({ pack }) => pack ?? []));
  return new Set([...states.flatMap((state) => contentName(state) ?? []), ...packs]);
}

/** By the name of the content. */
function sizesOf(changes: readonly Change[], git: readonly GitChange[], folder: string): Map<string, number> {
  const sizes = new Map<string, number>();
  for (const { before } of changes) {
    const name = contentName(before);
    if (name && before.kind === "file") sizes.set(name, before.size);
  }
  for (const { pack } of git) {
    if (pack) sizes.set(pack, statSync(join(folder, pack), { throwIfNoEntry: false })?.size ?? 0);
  }
  return sizes;
}
