import { rmSync } from "node:fs";
import { DEFAULT_CONFIG } from "../../config/config.ts";
import { loadConfig } from "../../config/load.ts";
import { type Outcome, runProgram } from "../../run/runner.ts";
import { StartError, statusOf } from "../../run/spawn.ts";
import { chooseCompaction } from "../../run/wrapped.ts";
import { commandEnded } from "../commands.ts";
import { withInbox } from "./database.ts";
import { finishJob, jobWithId, logOf } from "./jobs.ts";
import { shorten } from "./shorten.ts";
import { ensureWaker } from "./waker.ts";
import { isOnDuty, signOff } from "./workers.ts";

/** Runs one job and posts its result. This process's own output is the job's log. */
export async function runJob(id: string): Promise<void> {
  const job = withInbox((tables) => jobWithId(tables, id));
  if (!job) return;
  const cwd = process.cwd();
  const config = await loadConfig(cwd).catch(() => DEFAULT_CONFIG);
  let signalled = false;
  process.on("SIGTERM", () => {
    signalled = true;
  });
  const argv: string[] = JSON.parse(job.argv);
  const compaction = await chooseCompaction(argv);
  const status = signalled
    ? undefined
    : await runProgram(argv, compaction).then((outcome) => report(argv, cwd, outcome), statusOfFailedStart);

  const log = logOf(job.id);
  const { text, needsFile } = await shorten(Bun.file(log), config.outputs, log);
  withInbox((tables) => {
    const ended = jobWithId(tables, id) ?? job;
    finishJob(tables, ended, signalled ? "was stopped" : `ended with exit status ${status}`, text);
    if (isOnDuty(tables, `job ${id}`)) ensureWaker(tables, job.project, config);
    signOff(tables);
  });
  if (!needsFile) rmSync(log, { force: true });
  // Whatever ignored the request to stop is still in this process's own group.
  if (signalled) process.kill(0, "SIGKILL");
}

/** Tells the other features of the job's end, and gives its status. */
async function report(command: string[], cwd: string, { child, ledgers: [ledger] }: Outcome): Promise<number> {
  const exit = statusOf(child);
  const keepOutput = (): string | undefined => ledger?.keep();
  await commandEnded({ command, cwd, agent: undefined, exit, keepOutput });
  return exit;
}

function statusOfFailedStart(error: unknown): number {
  if (!(error instanceof StartError)) throw error;
  console.error(error.message);
  return error.status;
}
