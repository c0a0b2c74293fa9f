import { join, sep } from "node:path";
import type { FileStates, IndexScan } from "../../store/step-format.ts";
import { type Bytes, statsOf } from "../../system/byte-paths.ts";
import type { Git } from "../git/client.ts";
import { blobSizes } from "../git/objects.ts";

/** A regular file in `git ls-files -z -v --stage --debug`: its tag, mode, blob, path and ctime. */
const ENTRY = /(?<=^|\n)(\w) (100\d+) (\w+) 0\t([^\0]*)\0 {2}ctime: (\d+)/g;
/** The index holds whole seconds, and file times may lag behind the clock. */
const SLACK_SECONDS = 3;
const UMASK = process.umask();
const BUDGET_MS = 2000;
const BATCH = 5000;

interface Tracked {
  name: Bytes;
  path: Bytes;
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
export function scanIndex(git: Git, dirty: FileStates, earlier: IndexScan | undefined): IndexScan {
  const { gitDir, workTree } = git.repository;
  const index = statsOf(join(gitDir, "index"));
  const stamp = `${index?.ino}-${index?.size}-${index?.mtimeMs}`;
  if (earlier?.stamp === stamp && earlier.resumeAt === undefined) return earlier;

  const time = Date.now();
  const since = earlier ? earlier.time / 1000 - SLACK_SECONDS : Number.POSITIVE_INFINITY;
  const watched = new Set(earlier?.watched);
  const start = earlier ? earlier.resumeAt : "";
  const [recent, unseen]: [Tracked[], Tracked[]] = [[], []];
  const listing = git.run(["ls-files", "-z", "-v", "--stage", "--debug"]);
  for (const [, tag = "", mode = "", blob = "", name = "", changed] of listing.matchAll(ENTRY)) {
    const file = { name, path: workTree + sep + name.replaceAll("/", sep), tag, mode, blob };
    if (tag !== "H" || Number(changed) >= since || watched.has(file.path)) recent.push(file);
    else if (start !== undefined && name >= start) unseen.push(file);
  }
  const inexact = inexactAmong(git, recent);
  let at = 0;
  for (const deadline = Date.now() + BUDGET_MS; at < unseen.length && Date.now() < deadline; at += BATCH) {
    inexact.push(...inexactAmong(git, unseen.slice(at, at + BATCH)));
  }
  return {
    stamp,
    time,
    inexact,
    watched: [...new Set([...inexact, ...Object.keys(dirty)])],
    resumeAt: unseen[at]?.name,
  };
}

function inexactAmong(git: Git, files: readonly Tracked[]): Bytes[] {
  const inexact = new Set<Bytes>();
  const candidates = new Map<Bytes, { blob: string; size: number }>();
  for (const { path, tag, mode, blob } of files) {
    const stats = statsOf(path);
    if (!stats?.isFile()) continue;
    if (tag !== "H" || (checkoutMode(mode) & ~stats.mode & 0o644) !== 0) inexact.add(path);
    else candidates.set(path, { blob, size: stats.size });
  }
  // Line ends, `ident` and encodings change a file's size. A filter need not.
  const sizes = blobSizes(
    git,
    [...candidates.values()].map(({ blob }) => blob),
  );
  for (const [path, { blob, size }] of candidates) if (sizes.get(blob) !== size) inexact.add(path);
  for (const path of filtered(git, [...candidates.keys()])) inexact.add(path);
  return [...inexact];
}

function filtered(git: Git, paths: readonly Bytes[]): Bytes[] {
  if (!git.hasFilters() || paths.length === 0) return [];
  const answers = git.run(["check-attr", "-z", "--stdin", "filter"], { input: `${paths.join("\0")}\0` }).split("\0");
  return paths.filter((_, at) => !/^(unspecified|unset)$/.test(answers[at * 3 + 2] ?? ""));
}
