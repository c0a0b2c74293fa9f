import { basename } from "node:path";
import { hashFile } from "../../store/content.ts";
import type { FileState, Role, Step } from "../../store/step-format.ts";
import { type Bytes, ifReachable, onDisk } from "../../system/byte-paths.ts";
import { ABSENT, isSame, isUntouched, parentsOf, stateReader, walk, wasAltered, wasBornAfter } from "../file-state.ts";
import { REASONS } from "../left-out.ts";
import type { Combined, FileSpan } from "./combine.ts";
import { contentChecker } from "./stored-content.ts";

/** Makes what is at a path `wanted`. */
export interface FileAction {
  path: Bytes;
  now: FileState;
  wanted: FileState;
  role?: Role | undefined;
  /** The saved content. */
  source?: string;
  /** Where the very same file or folder is now, if it was not saved but only moved. */
  movedTo?: Bytes;
}

export interface Remark {
  path: Bytes;
  text: string;
}

export interface FilePlan {
  actions: FileAction[];
  /** Paths that have changed again since. */
  conflicts: Bytes[];
  /** What cannot be brought back. */
  lost: Remark[];
  /** Folders that were left out because they can be regenerated. */
  caches: Bytes[];
  /** What the steps created, and must stay all the same. */
  kept: Remark[];
  /** Files whose saved content is newer than the step. */
  altered: Bytes[];
}

type Spans = Combined["files"];

/** What it takes to bring files back. `interrupted` is an earlier try, whose conflicts have been settled. */
export function planFiles(spans: Spans, interrupted: Step | undefined): FilePlan {
  const plan: FilePlan = { actions: [], conflicts: [], lost: [], caches: [], kept: [], altered: [] };
  const stateOf = stateReader();
  const check = contentChecker();
  const settled = new Map(interrupted?.changes.map(({ path, before }) => [path, before]));
  const present = new Map([...spans].map(([path, span]) => [path, identified(path, stateOf(path), span)]));
  const places = new Map([...present].flatMap(([path, { identity }]) => (identity ? [[identity, path]] : [])));

  for (const [path, span] of spans) {
    const { wanted, expected, role, first } = span;
    const now = present.get(path) ?? ABSENT;
    if (isSame(now, wanted)) continue;
    const action: FileAction = { path, now, wanted, role };
    // Between a folder and a file there is a moment of neither.
    const isSettled =
      isAlike(now, wanted) || isAlike(now, settled.get(path)) || (settled.has(path) && now.kind === "absent");
    const changedSince = !isSettled && ((span.hasGap && !interrupted) || (expected && !isAlike(now, expected)));
    // Newer build output is worth more than older.
    if (changedSince && role === "generated") continue;

    let problem = wanted.leftOut && `not saved, because ${REASONS[wanted.leftOut]}`;
    if (wanted.kind === "file" && !problem) {
      const content = check(path, wanted, first.folder);
      if ("problem" in content) problem = content.problem;
      else {
        const sameSize = now.kind === "file" && now.size === wanted.size;
        const hash = content.hash ?? (sameSize ? ifReachable(() => hashFile(content.source)) : undefined);
        Object.assign(action, { source: content.source, wanted: { ...wanted, hash } });
        if (isSame(now, action.wanted)) continue;
        if (wasAltered(wanted, first.folder)) plan.altered.push(path);
      }
    }
    if (problem) {
      const movedTo = places.get(wanted.identity ?? "");
      if (movedTo && movedTo !== path && isOnlyMoved(wanted, present.get(movedTo))) action.movedTo = movedTo;
      else {
        if (wanted.leftOut !== "cache" && role !== "generated") plan.lost.push({ path, text: problem });
        else if (now.kind === "absent") plan.caches.push(path);
        continue;
      }
    }
    if (changedSince) plan.conflicts.push(path);
    plan.actions.push(action);
  }
  keepSomeCreated(plan, spans);
  clearTheWay(plan, spans, settled);
  return plan;
}

/** With its hash, where that could make it the same as the state that is wanted or expected. */
function identified(path: Bytes, now: FileState, { wanted, expected }: FileSpan): FileState {
  if (now.kind !== "file" || ![wanted, expected].some((state) => state?.kind === "file" && state.size === now.size)) {
    return now;
  }
  return { ...now, hash: ifReachable(() => hashFile(onDisk(path))) };
}

/** A folder's permissions are no work that an undo could overwrite. */
const isAlike = (now: FileState, other: FileState | undefined): boolean =>
  other !== undefined && (isSame(now, other) || (now.kind === "folder" && other.kind === "folder"));

const isOnlyMoved = (wanted: FileState, found: FileState | undefined): boolean =>
  wanted.kind === "file" ? found?.kind === "file" && isUntouched(wanted, found) : found?.kind === wanted.kind;

/** What the steps created is removed, unless it may hold something of which there is no other copy. */
function keepSomeCreated(plan: FilePlan, spans: Spans): void {
  const moved = new Set(plan.actions.flatMap(({ movedTo }) => movedTo ?? []));
  const earlier = [...spans.values()].filter(({ wanted }) => wanted.kind === "file" || wanted.kind === "link");
  const identities = new Set(earlier.map(({ wanted }) => wanted.identity));
  const reasonToKeep = ({ path, now, wanted, role }: FileAction): string | undefined => {
    const { expected, first } = spans.get(path) ?? {};
    if (wanted.kind !== "absent" || moved.has(path) || role === "operation" || !first) return undefined;
    const leftOut = expected?.leftOut;
    if (leftOut && (now.kind === "folder" || leftOut === "excluded")) return REASONS[leftOut];
    if (now.kind === "folder") return undefined;
    if (plan.lost.length > 0) return "it may have been made from what was not saved";
    // Git does not tell which inode a clean file had, so any file may be one of those.
    const isKnown = identities.has(now.identity) || identities.has(undefined);
    const movedIn = first.kind === "shell" && now.identity === expected?.identity && !wasBornAfter(now, first.started);
    return movedIn && !isKnown ? "it was moved here from a place that rtk does not see" : undefined;
  };
  plan.actions = plan.actions.filter((action) => {
    const text = reasonToKeep(action);
    if (text) plan.kept.push({ path: action.path, text });
    return !text;
  });
  const kept = new Set(plan.kept.map(({ path }) => path));
  plan.conflicts = plan.conflicts.filter((path) => !kept.has(path));
}

/** Adds the folders that are missing above a file, and removes what has been put in a folder that must give way to one. */
function clearTheWay(plan: FilePlan, spans: Spans, settled: ReadonlyMap<Bytes, FileState>): void {
  const stateOf = stateReader();
  const planned = new Set(plan.actions.map(({ path }) => path));
  const moved = new Set(plan.actions.flatMap(({ movedTo }) => movedTo ?? []));
  const add = (path: Bytes, now: FileState, wanted: FileState, isConflict: boolean): void => {
    planned.add(path);
    plan.actions.push({ path, now, wanted });
    if (isConflict && !settled.has(path)) plan.conflicts.push(path);
  };
  const looked = new Set<Bytes>();
  for (const { path, now, wanted } of [...plan.actions]) {
    if (wanted.kind === "absent") continue;
    for (const parent of parentsOf(path)) {
      if (looked.has(parent) || planned.has(parent)) break;
      looked.add(parent);
      const state = stateOf(parent);
      if (state.kind === "folder") break;
      add(parent, state, { kind: "folder" }, state.kind !== "absent");
    }
    if (now.kind !== "folder" || wanted.kind === "folder" || moved.has(path)) continue;
    const isSeen = spans.get(path)?.expected !== undefined;
    for (const [inner, state] of walk(path)) if (!planned.has(inner)) add(inner, state, ABSENT, isSeen);
  }
  // Files of a newer repository, such as its loose refs, would hide those of the one that comes back.
  for (const [path, { wanted, expected }] of spans) {
    if (basename(path) !== ".git" || wanted.kind !== "folder" || wanted.leftOut || expected) continue;
    for (const [inner, state] of walk(path)) {
      if (!spans.has(inner) && !planned.has(inner)) add(inner, state, ABSENT, false);
    }
  }
}
