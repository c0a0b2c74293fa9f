import { readdirSync, readFileSync } from "./fs.ts";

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

/** Much quicker than `isRunning` where there is no /proc, and enough for a process that lives for seconds. */
export function isPidInUse(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** This process's parent, that one's parent, and so on. */
export function processAncestors(from = process.ppid): RunningProcess[] {
  const found = from > 0 ? processAt(from) : undefined;
  return found ? [found, ...processAncestors(found.parent)] : [];
}

/** Whether a detached process runs, or anything that it left in its group. No pid is reused while a group has it. */
export function isGroupRunning(id: ProcessId | null | undefined): boolean {
  if (!id) return false;
  const leader = processAt(pidOf(id));
  if (leader) return leader.id === id;
  return isSinceBoot(id) && hasMembers(pidOf(id));
}

/** Ends a detached process and its group: politely, then by force. False if none of them was running. */
export async function stopGroup(id: ProcessId, patienceMs = 3000): Promise<boolean> {
  if (!isGroupRunning(id)) return false;
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    try {
      if (isGroupRunning(id)) process.kill(-pidOf(id), signal);
    } catch {
      // It ended just now.
    }
    const deadline = Date.now() + patienceMs;
    while (isGroupRunning(id) && Date.now() < deadline) await Bun.sleep(25);
  }
  return true;
}

const bootId = (): string => readFileSync("/proc/sys/kernel/random/boot_id", "utf8").slice(0, 8);

function isSinceBoot(id: ProcessId): boolean {
  const start = id.slice(id.indexOf("@") + 1);
  if (process.platform === "linux") return start.startsWith(bootId());
  const age = Date.now() - Date.parse(`${start.replaceAll("-", " ")} UTC`);
  return age < process.getBuiltinModule("node:os").uptime() * 1000;
}

function hasMembers(group: number): boolean {
  if (process.platform !== "linux") return Bun.spawnSync(["/usr/bin/pgrep", "-g", `${group}`]).success;
  return readdirSync("/proc").some((name) => /^\d+$/.test(name) && statOf(Number(name))?.[2] === `${group}`);
}

/** The state, parent, group and further fields of a process that has not ended. */
function statOf(pid: number): string[] | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    // The name in parentheses may hold anything.
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? undefined : fields;
  } catch {
    return undefined;
  }
}

function fromProc(pid: number): RunningProcess | undefined {
  try {
    const stat = statOf(pid);
    const argv = readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
    // The start time counts from the boot.
    return stat && { id: `${pid}@${bootId()}-${stat[19]}`, parent: Number(stat[1]), argv };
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
