import { join } from "node:path";
import { OWNER_ONLY_FILE } from "../../store/location.ts";
import { shownArgv } from "../../system/credentials.ts";
import { closeSync, existsSync, openSync } from "../../system/fs.ts";
import { isGroupRunning, isRunning, type ProcessId } from "../../system/processes.ts";
import { callingConversation, projectAround } from "./conversations.ts";
import { databasePath, inboxFolder, type Tables, withInbox } from "./database.ts";
import { addMessage } from "./messages.ts";
import { ensureWorker, forgetWorker } from "./workers.ts";

export interface Job {
  id: number;
  project: string;
  /** The key of the conversation that started it. */
  owner: string | null;
  /** As JSON: the command as a masked line. Older rows hold the list of its words. */
  argv: string;
  process: ProcessId | null;
  at: number;
  /** Who asked for it to stop. */
  stopped: "owner" | "other" | null;
  /** How it ended, in words; null while it runs. */
  outcome: string | null;
}

const LONGEST_LABEL = 200;

export const logFolder = (): string => join(inboxFolder(), "jobs");
export const logOf = (id: number): string => join(logFolder(), `${id}.log`);

/** Gives the new job's id. */
export function startJob(tables: Tables, argv: readonly string[], cwd: string): number {
  const owner = callingConversation(tables);
  const project = owner?.project ?? projectAround(tables, cwd);
  const sql = "INSERT INTO jobs (project, owner, argv, at) VALUES (?, ?, ?, ?) RETURNING id";
  const id = tables.rows<Job>(sql, project, owner?.key, JSON.stringify(shownArgv(argv)), Date.now())[0]?.id ?? 0;
  const fd = openSync(logOf(id), "w", OWNER_ONLY_FILE);
  const worker = ensureWorker(tables, { name: `job ${id}`, folder: cwd, agent: owner?.agent }, { argv, cwd, fd });
  closeSync(fd);
  tables.rows("UPDATE jobs SET process = ? WHERE id = ?", worker, id);
  return id;
}

export const jobWithId = (tables: Tables, id: string): Job | undefined =>
  tables.rows<Job>("SELECT * FROM jobs WHERE id = ?", id)[0];

/** A project's jobs, oldest first. The end of one whose worker has died is reported here, since nobody else will. */
export function jobsIn(tables: Tables, project: string): Job[] {
  return tables.rows<Job>("SELECT * FROM jobs WHERE project = ? ORDER BY id", project).map((job) => {
    if (job.outcome !== null || isGroupRunning(job.process)) return job;
    const outcome = job.stopped ? "was stopped" : "has ended, but its worker was killed, and left no exit status";
    forgetWorker(tables, job.process);
    finishJob(tables, job, `${outcome}; output so far: ${logOf(job.id)}`, "");
    return { ...job, outcome };
  });
}

/** For other features: the jobs that are running in a folder's project. */
export function runningJobs(cwd: string): { id: number; command: string }[] {
  const jobs = existsSync(databasePath()) ? withInbox((tables) => jobsIn(tables, projectAround(tables, cwd))) : [];
  return jobs.filter(({ outcome }) => outcome === null).map((job) => ({ id: job.id, command: labelOf(job) }));
}

export function finishJob(tables: Tables, job: Job, outcome: string, text: string): void {
  tables.rows("UPDATE jobs SET outcome = ? WHERE id = ?", outcome, job.id);
  // A model that stopped its own job needs no further turn to hear of it.
  if (job.stopped === "owner") return;
  const title = `Job ${job.id} (${labelOf(job)}) ${outcome}`;
  addMessage(tables, { project: job.project, target: job.owner, kind: "job", title, text });
}

export function labelOf({ argv }: Job): string {
  const command: string | string[] = JSON.parse(argv);
  const line = (typeof command === "string" ? command : shownArgv(command)).replace(/\s+/g, " ");
  return line.length > LONGEST_LABEL ? `${line.slice(0, LONGEST_LABEL)}...` : line;
}

export function stateOf({ id, at, process, outcome }: Job): string {
  const unwatched = isRunning(process) ? "" : ", but its worker was killed, so no exit status will come";
  return outcome ?? `running for ${Math.round((Date.now() - at) / 1000)} s${unwatched}; output so far: ${logOf(id)}`;
}
