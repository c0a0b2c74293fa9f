import { basename } from "node:path";
import { type Bytes, ifReachable, statsOf, toText } from "./byte-paths.ts";
import type { DiskPath } from "./disk-path.ts";
import { readdirSync, readFileSync, type Stats, statSync } from "./fs.ts";
import { runHelper } from "./helper-program.ts";
import { processAt } from "./processes.ts";

const LSOF_MS = 20_000;
const PATHS_PER_LSOF = 500;

/** A process that has one of these files open, as `name (pid 123)`; undefined if none can be found. */
export function processUsing(paths: readonly DiskPath[]): string | undefined {
  const pid = process.platform === "linux" ? fromProc(paths) : process.platform === "win32" ? 0 : fromLsof(paths);
  return pid ? `${basename(processAt(pid)?.argv[0] ?? "a process")} (pid ${pid})` : undefined;
}

/** By inode, since a process in a container knows the file under another path. */
function fromProc(paths: readonly DiskPath[]): number | undefined {
  const files = paths.flatMap((path) => statsOf(path) ?? []).filter((stats) => stats.isFile());
  const keyOf = (stats: Stats | undefined): string => `${stats?.dev}:${stats?.ino}`;
  const wanted = new Set(files.map(keyOf));
  const pids = readdirSync("/proc").filter((name) => /^\d+$/.test(name) && Number(name) !== process.pid);
  const holder = pids.find((pid) =>
    ifThere(() => readdirSync(`/proc/${pid}/fd`))?.some((descriptor) =>
      wanted.has(keyOf(ifThere(() => statSync(`/proc/${pid}/fd/${descriptor}`)))),
    ),
  );
  return holder ? Number(holder) : lockHolder(files);
}

/** Another user's descriptors cannot be read, but the locks of all are listed. */
function lockHolder(files: readonly Stats[]): number | undefined {
  const locks = ifReachable(() => readFileSync("/proc/locks", "latin1")) ?? "";
  for (const [, pid, major = "", minor = "", inode] of locks.matchAll(/ (\d+) ([\da-f]+):([\da-f]+):(\d+) /g)) {
    const [high, low] = [Number.parseInt(major, 16), Number.parseInt(minor, 16)];
    const device = high * 256 + (low % 256) + Math.floor(low / 256) * 2 ** 20;
    if (files.some(({ dev, ino }) => dev === device && ino === Number(inode))) return Number(pid);
  }
  return undefined;
}

/** A process may end while it is looked at. */
function ifThere<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function fromLsof(paths: readonly Bytes[]): number | undefined {
  const present = paths.filter((path) => statsOf(path)?.isFile());
  for (let at = 0; at < present.length; at += PATHS_PER_LSOF) {
    const argv = ["/usr/sbin/lsof", "-t", "--", ...present.slice(at, at + PATHS_PER_LSOF)];
    const pid = Number.parseInt(toText(runHelper(argv, { cwd: "/", timeoutMs: LSOF_MS }).output), 10);
    if (pid) return pid;
  }
  return undefined;
}
