import { dirname } from "node:path";
import type { Config } from "../config/config.ts";
import { freeBytes, linker, linksFolder } from "../store/content.ts";
import type { FileStates, NamedSave, RegularFile } from "../store/step-format.ts";
import { newStepId, openProjectStore, type ProjectStore } from "../store/steps.ts";
import { type Bytes, followExisting, statsOf, toBytes, toText } from "../system/byte-paths.ts";
import { messageOf, UserError } from "../system/errors.ts";
import { isWithin, storeRoots } from "../system/folders.ts";
import { existsSync, rmSync } from "../system/fs.ts";
import { Copier, copyIn } from "./copier.ts";
import { isUntouched, stateOf, walk } from "./file-state.ts";
import { Git } from "./git/client.ts";
import { storePack } from "./git/objects.ts";
import { Exclusions, megabytes } from "./left-out.ts";
import type { Loss, Target } from "./loss/loss.ts";

const MAX_NAMED_FILES = 1_000_000;
/** Up to here files are copied, since a hard link does not keep a file from being written to. */
const QUICK_COPY = { files: 200, bytes: 16 << 20 };

export interface SaveContext {
  store: ProjectStore;
  /** The step's. */
  id: string;
  settings: Config["undo"];
  /** What a checkpoint has just saved. */
  saved?: FileStates | undefined;
}

/** Runs `save`, with the id for a new step, in the first store where it succeeds, among those that the targets leave alone. */
export function inSafeStore<T>(
  project: Bytes,
  targets: readonly Target[],
  save: (store: ProjectStore, id: string) => T,
): T {
  const problems = new Set<string>();
  for (const root of storeRoots().filter((root) => !isDestroyed(root, targets))) {
    let links: string | undefined;
    try {
      const store = openProjectStore(root, project);
      const id = newStepId(store);
      links = linksFolder(store.folder, id);
      return save(store, id);
    } catch (error) {
      if (links && existsSync(links)) rmSync(links, { recursive: true, force: true });
      problems.add(messageOf(error).replace(/ -> '.*|, (mkdir|open|write)\b.*/s, ""));
    }
  }
  throw new UserError([...problems].join("; ") || "it would delete rtk's stores as well");
}

function isDestroyed(root: string, targets: readonly Target[]): boolean {
  if (targets.length === 0) return false;
  const real = followExisting(toBytes(root));
  return targets.some(({ path, recursive }) => isWithin(path, real) || (recursive && isWithin(real, path)));
}

/** Stores what is about to be lost. Throws if it cannot, unless the target is optional. */
export function saveNamed({ files: targets, git = [] }: Loss, context: SaveContext): NamedSave {
  const { store, settings, saved } = context;
  const exclusions = new Exclusions(store.project, settings);
  const files: FileStates = {};
  const trees: Bytes[] = [];
  const required = new Map<Bytes, Unsaved>();
  const optional = new Map<Bytes, RegularFile>();
  let count = 0;
  for (const { path: start, recursive, unlinked = false, mayAppear, isOptional, leftOut } of targets) {
    const first = stateOf(start);
    if (first.kind === "absent" && !mayAppear) continue;
    if (leftOut && first.kind !== "absent") {
      files[start] = { ...first, leftOut };
      continue;
    }
    if (recursive && first.kind === "folder") trees.push(start);
    const found = recursive ? walk(start, exclusions.ofFolder.bind(exclusions), first) : [[start, first] as const];
    for (const [path, state] of found) {
      if (++count > MAX_NAMED_FILES) throw new UserError(`it touches more than ${MAX_NAMED_FILES} files`);
      if (state.leftOut === "unreadable") throw new UserError(`${toText(path)} cannot be read`);
      files[path] = state;
      if (state.kind !== "file") continue;
      const known = saved?.[path];
      if (exclusions.excludes(path)) files[path] = { ...state, leftOut: "excluded" };
      else if (known?.kind === "file" && !known.leftOut && isUntouched(known, state)) files[path] = known;
      else if (isOptional) optional.set(path, state);
      else required.set(path, { path, state, linkable: unlinked && required.get(path)?.linkable !== false });
    }
  }
  const copier = new Copier(store.folder, undefined);
  for (const [path, state] of optional) {
    const copy = copier.save(path, state, megabytes(settings.maxFileMegabytes));
    files[path] = copy;
    if (!copy.leftOut) required.delete(path);
  }
  Object.assign(files, keep([...required.values()], context));
  const changes = git.map(({ state, revisions }) => {
    return { before: state, pack: storePack(new Git(state.repository), revisions, store.folder), loses: true };
  });
  return { files, trees, git: changes };
}

interface Unsaved {
  path: Bytes;
  state: RegularFile;
  linkable: boolean;
}

const sizeOf = (files: readonly Unsaved[]): number => files.reduce((sum, { state }) => sum + state.size, 0);

function keep(files: readonly Unsaved[], { store: { folder }, id, settings }: SaveContext): FileStates {
  if (files.length === 0) return {};
  const kept: FileStates = {};
  const linkOf = linker(folder, id);
  const link = ({ path, state, linkable }: Unsaved): boolean => {
    const stored = linkable && linkOf(path);
    if (stored) kept[path] = { ...state, stored, linked: true };
    return !!stored;
  };
  const free = freeBytes(folder);
  const quick = files.length <= QUICK_COPY.files && sizeOf(files) <= Math.min(QUICK_COPY.bytes, free / 2);
  const copied = quick ? files : files.filter((file) => !link(file));
  if (sizeOf(copied) > megabytes(settings.maxMegabytes)) {
    throw new UserError(`it needs a copy of more than ${settings.maxMegabytes} MB (undo.max_megabytes)`);
  }
  if (sizeOf(copied) > free) throw new UserError(`no space left for a copy in ${dirname(dirname(folder))}`);
  for (const file of copied) {
    try {
      kept[file.path] = { ...file.state, hash: copyIn(folder, file.path) };
    } catch (error) {
      // Another program may have deleted it in the meantime. One that cannot be read may still be linked.
      if (!statsOf(file.path)) kept[file.path] = { kind: "absent" };
      else if (!link(file)) throw error;
    }
  }
  return kept;
}
