import { basename } from "node:path";
import { DEFAULT_CONFIG } from "../../config/config.ts";
import { type Bytes, ifReachable, namesIn, statsOf } from "../../system/byte-paths.ts";
import { childOf, type DiskPath, parentOf, parentsOf } from "../../system/disk-path.ts";
import { isWithin } from "../../system/folders.ts";
import { addCall, type CallRecord } from "../calls.ts";
import { readJsonContent } from "../content.ts";
import type { Checkpoint, Head } from "../head.ts";
import type { Entry, FileChange, FolderEntry, FolderRecord, RepositoryState, TrackedPath } from "../history-format.ts";
import { StepFiles } from "../steps.ts";
import { toStored } from "../stored-paths.ts";
import { type Conversion, convertGit, convertIndexEntry } from "./git-changes.ts";
import type { ReleasedCall, ReleasedCheckpoint, ReleasedEntry } from "./released-format.ts";
import type { ReleasedCallFile } from "./released-stores.ts";
import { convertRole } from "./steps.ts";

/** Sorts before the token of any call of today's. */
export const tokenOf = ({ id }: ReleasedCallFile): string => `0${id}`;

/**
 * Turns a call that has no end yet into one of today's. Its checkpoint becomes the history's latest, so that the next
 * one gives the call its changes. Where that cannot be, all that the checkpoint saved joins the call's named save.
 */
export function convertCall(
  file: ReleasedCallFile,
  call: ReleasedCall,
  head: Head,
  conversion: Conversion,
): () => void {
  const { importer, engine, folder, position } = conversion;
  const { history } = importer;
  const { root } = history;
  const { kind, command, cwd, agent, prompt, checkpoint, named, started } = call;
  const ignored = engine.ignoredAmong(root, Object.keys({ ...checkpoint?.files, ...named.files }) as DiskPath[]);
  const convertAll = (files: Record<DiskPath, ReleasedEntry> = {}): [DiskPath, Entry][] =>
    (Object.entries(files) as [DiskPath, ReleasedEntry][]).map(([path, entry]) => {
      return [path, importer.entry(path, entry, folder, convertRole(path, entry.role, ignored))];
    });
  const [seen, saved] = [convertAll(checkpoint?.files), convertAll(named.files)];
  const earlier = checkpoint?.repository;
  const now = earlier && engine.repositoryNow(root, importer.writer);
  const isGone = earlier !== undefined && now?.identity !== earlier.identity;
  // A try that was killed has left the same checkpoint.
  const isLatest = !head.checkpoint || head.checkpoint.time === checkpoint?.time;
  const start =
    checkpoint && isLatest && !isGone
      ? convertCheckpoint(checkpoint, new Map(seen), now?.state, conversion)
      : undefined;
  if (start) head.checkpoint = start;

  const [token, origin] = [tokenOf(file), { kind, command, agent, prompt }];
  const inGit = convertGit(named.git, conversion);
  const lost: FileChange[] = [];
  if (isGone && !named.files[earlier.gitDir]) {
    lost.push({
      path: earlier.gitDir,
      position,
      before: { kind: "folder", unsaved: "repository" },
      after: { kind: "absent" },
    });
  }
  // A checkpoint sees what happened in git, but has no earlier config to compare.
  const difference = { files: [...lost, ...inGit.files], git: start ? [] : inGit.git };
  head.bytes += new StepFiles(history).write(
    file.id,
    { ...origin, ...difference, cwd, time: started, call: token, doubt: "late" },
    position,
  );

  const entries = new Map([...(start ? [] : seen), ...saved]);
  const record: CallRecord = {
    id: file.id,
    origin: { ...origin, cwd: toStored(cwd, root), session: file.caller },
    position: position - 1,
    time: started,
    settings: { ...DEFAULT_CONFIG.undo, ...call.settings },
    checkpoint: start ? "taken" : "none",
    named: {
      entries: [...entries].map(([path, entry]) => [toStored(path, root), entry]),
      trees: named.trees.map((path) => toStored(path, root)),
      isDestructive: saved.some(([, entry]) => entry.kind !== "absent"),
    },
    writes: saved.map(([path]) => toStored(path, root)),
    inBackground: call.inBackground,
  };
  return () => addCall(history, token, { caller: file.caller, call: file.call }, record);
}

function convertCheckpoint(
  { time, repository }: ReleasedCheckpoint,
  entries: Map<DiskPath, Entry>,
  now: RepositoryState | undefined,
  conversion: Conversion,
): Checkpoint {
  const { history, writer } = conversion.importer;
  const { root } = history;
  for (const path of entries.keys()) if (!isWithin(path, root)) entries.delete(path);
  if (repository) addGitFolder(childOf(root, ".git"), entries, conversion);
  // Version 1 did not list the folders that hold clean files.
  for (const path of [root, ...entries.keys()].flatMap((path) => [path, ...parentsOf(path)])) {
    if (isWithin(path, root) && !entries.has(path)) entries.set(path, { kind: "folder", isPartial: true });
  }
  const children = Map.groupBy(entries, ([path]) => parentOf(path));
  const withRecord = (path: DiskPath, entry: Entry): Entry => {
    if (entry.kind !== "folder" || entry.unsaved) return entry;
    const record: FolderRecord = (children.get(path) ?? []).map(([child, own]) => [
      basename(child),
      withRecord(child, own),
    ]);
    return { ...entry, record: writer.addJson(record) };
  };
  const top = withRecord(root, entries.get(root) as FolderEntry);
  const repositories = repository && now ? [convertRepository(repository, now, conversion)] : [];
  return { state: { roots: [[toStored(root, root), top]], repositories }, time, highestInode: 0, unlooked: [] };
}

/** Of git's own files, version 1 looked only at those of an operation. The others must not count as new. */
function addGitFolder(dotGit: DiskPath, entries: Map<DiskPath, Entry>, { engine }: Conversion): void {
  const unlooked = (path: DiskPath): Entry =>
    statsOf(path)?.isDirectory() ? { kind: "folder", role: "git", unsaved: "cache" } : { kind: "unknown" };
  const names = ifReachable(() => namesIn(dotGit));
  entries.set(dotGit, names ? { kind: "folder", role: "git" } : unlooked(dotGit));
  for (const name of names?.filter((other) => !engine.isOperationFile(other)) ?? []) {
    entries.set(childOf(dotGit, name), unlooked(childOf(dotGit, name)));
  }
}

/** What version 1 did not record is taken to be as it is now: tags and other refs, and the index's flags. */
function convertRepository(
  { head, branch, entries, branches, stashes }: NonNullable<ReleasedCheckpoint["repository"]>,
  now: RepositoryState,
  { importer: { writer } }: Conversion,
): RepositoryState {
  const others = readJsonContent<[Bytes, Bytes][]>(writer.folder, now.refs).filter(
    ([name]) => !/^refs\/(heads\/|stash$)/.test(name),
  );
  const unvouched = now.unvouched ? readJsonContent<TrackedPath[]>(writer.folder, now.unvouched) : [];
  return {
    ...now,
    head,
    branch,
    stashes,
    stamp: "",
    changed: entries.map((entry) => ({ name: entry.path, ...convertIndexEntry(entry), committed: entry.committed })),
    refs: writer.addJson([...Object.entries(branches), ...others]),
    unvouched: writer.addJson(unvouched.filter(({ flags }) => flags?.length)),
  };
}
