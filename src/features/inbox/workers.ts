import { isRunning, type ProcessId, processAt, stopGroup } from "../../system/processes.ts";
import { featuresOn } from "../switches.ts";
import { type Tables, withInbox } from "./database.ts";

/** A detached process of the inbox's. It may run while the feature is on in `folder`, for `agent` or else for any. */
export interface Worker {
  /** Its kind, and after a space what it works on. */
  name: string;
  folder: string;
  agent?: string | null | undefined;
}

type Row = Worker & { process: ProcessId };

/** Starts a worker with this process's environment, unless one of that name is running. */
export function ensureWorker(
  tables: Tables,
  worker: Worker,
  output?: { cwd: string; fd: number },
): ProcessId | undefined {
  const running = runningWorkers(tables).find(({ name }) => name === worker.name);
  if (running) return running.process;
  const stream = output?.fd ?? "ignore";
  const child = Bun.spawn([process.execPath, "inbox-worker", worker.name], {
    cwd: output?.cwd ?? "/",
    stdio: ["ignore", stream, stream],
    detached: true,
  });
  child.unref();
  const id = processAt(child.pid)?.id;
  tables.rows("REPLACE INTO workers VALUES (?, ?, ?, ?)", worker.name, id, worker.folder, worker.agent);
  return id;
}

export const runningWorkers = (tables: Tables): Row[] =>
  tables.rows<Row>("SELECT * FROM workers").filter(({ process }) => isRunning(process));

/** Whether this very process was started as that worker, and is still wanted. */
export function isOnDuty(tables: Tables, name: string): boolean {
  const [row] = tables.rows<Row>("SELECT * FROM workers WHERE name = ?", name);
  return row !== undefined && row.process === processAt(process.pid)?.id && isCovered(row);
}

/** In the same transaction as the decision to end, so that nobody counts on a worker that is about to go. */
export function signOff(tables: Tables): void {
  tables.rows("DELETE FROM workers WHERE process = ?", processAt(process.pid)?.id);
}

/** Ends the workers for which the feature is now off, and names them. */
export async function stopUncovered(): Promise<string[]> {
  const workers = withInbox(runningWorkers).filter((worker) => !isCovered(worker));
  await Promise.all(workers.map(({ process }) => stopGroup(process)));
  return workers.map(({ name }) => name);
}

const isCovered = ({ folder, agent }: Worker): boolean => featuresOn(folder, agent ?? undefined).includes("inbox");
