import { isGroupRunning, isRunning, type ProcessId, processAt, stopGroup } from "../../system/processes.ts";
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
  job?: { argv: readonly string[]; cwd: string; fd: number },
): ProcessId | undefined {
  const running = runningWorkers(tables).find(({ name }) => name === worker.name);
  if (running) return running.process;
  const stream = job?.fd ?? "ignore";
  // A job's words may hold a secret, so they do not go through the database.
  const child = Bun.spawn([process.execPath, "inbox-worker", "--", worker.name, ...(job?.argv ?? [])], {
    cwd: job?.cwd ?? "/",
    stdio: ["ignore", stream, stream],
    detached: true,
  });
  child.unref();
  const id = processAt(child.pid)?.id;
  tables.rows("REPLACE INTO workers VALUES (?, ?, ?, ?)", worker.name, id, worker.folder, worker.agent);
  return id;
}

/** A job counts for as long as its command runs, which can outlive a killed worker. */
export const runningWorkers = (tables: Tables): Row[] =>
  tables
    .rows<Row>("SELECT * FROM workers")
    .filter(({ name, process }) => (name.startsWith("job ") ? isGroupRunning : isRunning)(process));

/** Whether this very process was started as that worker, and is still wanted. */
export function isStillWanted(tables: Tables, name: string): boolean {
  const [row] = tables.rows<Row>("SELECT * FROM workers WHERE name = ?", name);
  return row !== undefined && row.process === processAt(process.pid)?.id && isTurnedOnFor(row);
}

/** In the same transaction as the decision to end, so that nobody counts on a worker that is about to go. */
export const unregisterThisWorker = (tables: Tables): void => forgetWorker(tables, processAt(process.pid)?.id);

export function forgetWorker(tables: Tables, id: ProcessId | null | undefined): void {
  tables.rows("DELETE FROM workers WHERE process = ?", id);
}

/** Ends all workers, or those for which the feature is now off, and names them. */
export async function stopWorkers(all: boolean): Promise<string[]> {
  const workers = withInbox(runningWorkers).filter((worker) => all || !isTurnedOnFor(worker));
  await Promise.all(workers.map(({ process }) => stopGroup(process)));
  return workers.map(({ name }) => name);
}

const isTurnedOnFor = ({ folder, agent }: Worker): boolean => featuresOn(folder, agent ?? undefined).includes("inbox");
