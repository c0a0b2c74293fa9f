import { join, sep } from "node:path";
import type { FileStates, IndexScan } from "../../store/step-format.ts";
import { type Bytes, statsOf } from "../../system/byte-paths.ts";
import type { Git } from "../git/client.ts";
import { blobSizes } from "../git/objects.ts";

/** A regular file in `git ls-files -z -v --stage --debug`: its tag, mode, blob, path and ctime. */
const ENTRY = /(?<=^|\n)(\w) (100\d+) (\w+) 0\t([^\0]*)\0 {2}ctime: (\d+)/g;
/** The index holds whole seconds, and file times may lag behind the clock. */
const SLACK_SECONDS = 3;

/** The mode with which git would write a file. */
export const checkoutMode = (gitMode: string): number => (gitMode === "100755" ? 0o777 : 0o666) & ~process.umask();

/**
 * Finds the tracked files that `git status` may call clean though their blobs would not give them back: with converted
 * line ends, behind a filter, hidden by `assume-unchanged` or `skip-worktree`, or with fewer permissions.
 * Only the first scan looks at every file.
 */
export function scanIndex(git: Git, dirty: FileStates, earlier: IndexScan | undefined): IndexScan {
  const { gitDir, workTree } = git.repository;
  const index = statsOf(join(gitDir, "index"));
  const stamp = `${index?.ino}-${index?.size}-${index?.mtimeMs}`;
  if (earlier?.stamp === stamp) return earlier;

  const time = Date.now();
  const since = (earlier?.time ?? 0) / 1000 - SLACK_SECONDS;
  const watched = new Set(earlier?.watched);
  const inexact = new Set<Bytes>();
  const candidates = new Map<Bytes, { blob: string; size: number }>();
  const listing = git.run(["ls-files", "-z", "-v", "--stage", "--debug"]);
  for (const [, tag, mode = "", blob = "", name = "", changed] of listing.matchAll(ENTRY)) {
    const path = workTree + sep + name.replaceAll("/", sep);
    if (tag === "H" && Number(changed) < since && !watched.has(path)) continue;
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
  return { stamp, time, inexact: [...inexact], watched: [...new Set([...inexact, ...Object.keys(dirty)])] };
}

function filtered(git: Git, paths: readonly Bytes[]): Bytes[] {
  if (!git.hasFilters() || paths.length === 0) return [];
  const answers = git.run(["check-attr", "-z", "--stdin", "filter"], { input: `${paths.join("\0")}\0` }).split("\0");
  return paths.filter((_, at) => !/^(unspecified|unset)$/.test(answers[at * 3 + 2] ?? ""));
}
