import type { ContentWriter } from "../../store/content.ts";
import type { IndexScan } from "../../store/head.ts";
import type { TrackedPath } from "../../store/history-format.ts";
import { type Bytes, statsOf } from "../../system/byte-paths.ts";
import { msLeftFor } from "../../system/deadline.ts";
import { blobSizes } from "./blobs.ts";
import type { Git } from "./client.ts";
import { flagsOfTag } from "./index-entries.ts";
import { SUBMODULE_MODE, stagesOf } from "./status.ts";

/** An entry in `git ls-files -z -v --stage --debug`: its tag, mode, blob, name and ctime. */
const ENTRY = /(?<=^|\n)(\w) (\d+) (\w+) 0\t([^\0]*)\0 {2}ctime: (\d+)/g;
/** The index holds whole seconds, and file times may lag behind the clock. */
const SLACK_SECONDS = 3;
const UMASK = process.umask();
const BUDGET_MS = 1500;
const BATCH = 5000;

interface Listed {
  name: Bytes;
  tag: string;
  mode: string;
  blob: string;
}

/** The mode with which git would write a file. */
export const checkoutMode = (gitMode: string): number => (gitMode === "100755" ? 0o777 : 0o666) & ~UMASK;

/**
 * Finds the tracked files that `git status` may call clean though their blobs would not give them back: with converted
 * line ends, behind a filter, hidden by `assume-unchanged` or `skip-worktree`, or with fewer permissions.
 * Only the first scan looks at every file, and in a huge repository later ones go on where it had to stop.
 */
export function scanIndex(
  git: Git,
  changed: readonly TrackedPath[],
  earlier: IndexScan | undefined,
  writer: ContentWriter,
): IndexScan {
  const index = statsOf(`${git.places.gitDir}/index`);
  const stamp = `${index?.ino}-${index?.size}-${index?.mtimeMs}`;
  if (earlier?.stamp === stamp && earlier.resumeAt === undefined) return earlier;

  const time = Date.now();
  const since = earlier ? earlier.time / 1000 - SLACK_SECONDS : Infinity;
  const watched = new Set(earlier?.watched);
  const start = earlier ? earlier.resumeAt : "";
  const [submodules, flagged, recent, unseen]: [Bytes[], Listed[], Listed[], Listed[]] = [[], [], [], []];
  const listing = git.run(["ls-files", "-z", "-v", "--stage", "--debug"]);
  for (const [, tag = "", mode = "", blob = "", name = "", seconds] of listing.matchAll(ENTRY)) {
    if (mode === SUBMODULE_MODE) submodules.push(name);
    else if (tag !== "H") flagged.push({ name, tag, mode, blob });
    else if (Number(seconds) >= since || watched.has(name)) recent.push({ name, tag, mode, blob });
    else if (start !== undefined && name >= start) unseen.push({ name, tag, mode, blob });
  }
  const inexact = inexactAmong(git, recent);
  const deadline = performance.now() + Math.min(BUDGET_MS, msLeftFor("status") / 2);
  let at = 0;
  for (; at < unseen.length && performance.now() < deadline; at += BATCH) {
    inexact.push(...inexactAmong(git, unseen.slice(at, at + BATCH)));
  }
  const unvouched = [...flagged, ...inexact].map(({ name, tag, mode, blob }): TrackedPath => {
    return { name, stages: stagesOf(`${mode} ${blob}`), flags: flagsOfTag(tag) };
  });
  const onDisk = [...flagged.filter(({ name }) => statsOf(`${git.places.workTree}/${name}`)), ...inexact];
  return {
    stamp,
    time,
    unvouched: unvouched.length > 0 ? writer.addJson(unvouched) : undefined,
    toVisit: [...submodules, ...onDisk.map(({ name }) => name)],
    watched: [...new Set([...inexact, ...changed].map(({ name }) => name))],
    resumeAt: unseen[at]?.name,
  };
}

function inexactAmong(git: Git, files: readonly Listed[]): Listed[] {
  const inexact = new Set<Listed>();
  const sizes = new Map<Listed, number>();
  for (const file of files) {
    const stats = statsOf(`${git.places.workTree}/${file.name}`);
    if (!stats?.isFile()) continue;
    if ((checkoutMode(file.mode) & ~stats.mode & 0o644) !== 0) inexact.add(file);
    else sizes.set(file, stats.size);
  }
  // Line ends, `ident` and encodings change a file's size. A filter need not.
  const candidates = [...sizes.keys()];
  const stored = blobSizes(
    git,
    candidates.map(({ blob }) => blob),
  );
  for (const [file, size] of sizes) if (stored.get(file.blob) !== size) inexact.add(file);
  return [...inexact.union(new Set(filtered(git, candidates)))];
}

function filtered(git: Git, files: readonly Listed[]): Listed[] {
  if (!git.hasFilters() || files.length === 0) return [];
  const input = files.map(({ name }) => `${name}\0`).join("");
  const answers = git.run(["check-attr", "-z", "--stdin", "filter"], { input }).split("\0");
  return files.filter((_, at) => !/^(unspecified|unset)$/.test(answers[at * 3 + 2] ?? ""));
}
