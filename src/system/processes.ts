import { readFileSync } from "./fs.ts";

/** Names one process for good: the system reuses a pid, but not together with its start time. */
export type ProcessId = `${number}@${string}`;

export interface RunningProcess {
  id: ProcessId;
  parent: number;
  argv: string[];
}

/** Undefined if there is no such process, or it has ended. */
export const processAt = (pid: number): RunningProcess | undefined =>
  process.platform === "linux" ? fromProc(pid) : fromPs(pid);

export const pidOf = (id: ProcessId): number => Number.parseInt(id, 10);

export const isRunning = (id: ProcessId | null | undefined): boolean => !!id && processAt(pidOf(id))?.id === id;

/** This process's parent, that one's parent, and so on. */
export function processAncestors(from = process.ppid): RunningProcess[] {
  const found = from > 0 ? processAt(from) : undefined;
  return found ? [found, ...processAncestors(found.parent)] : [];
}

/** Ends a detached process and its group: politely, then by force. False if it was not running. */
export async function stopGroup(id: ProcessId, patienceMs = 3000): Promise<boolean> {
  if (!isRunning(id)) return false;
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    try {
      if (isRunning(id)) process.kill(-pidOf(id), signal);
    } catch {
      // It ended just now.
    }
    for (const deadline = Date.now() + patienceMs; isRunning(id) && Date.now() < deadline; ) await Bun.sleep(25);
  }
  return true;
}

function fromProc(pid: number): RunningProcess | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    // The name in parentheses may hold anything. The start time counts from the boot.
    const [state, parent, ...fields] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const boot = readFileSync("/proc/sys/kernel/random/boot_id", "utf8").slice(0, 8);
    const argv = readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
    return state === "Z" ? undefined : { id: `${pid}@${boot}-${fields[17]}`, parent: Number(parent), argv };
  } catch {
    return undefined;
  }
}

function fromPs(pid: number): RunningProcess | undefined {
  const columns = ["state=", "ppid=", "lstart=", "args="].flatMap((column) => ["-o", column]);
  const { stdout } = Bun.spawnSync(["/bin/ps", "-ww", ...columns, "-p", `${pid}`], { env: { LC_ALL: "C", TZ: "UTC" } });
  const [state = "", parent, ...words] = stdout.toString().trim().split(/\s+/);
  if (!parent || state.startsWith("Z")) return undefined;
  return { id: `${pid}@${words.slice(0, 5).join("-")}`, parent: Number(parent), argv: words.slice(5) };
}
