import { loadConfig } from "../../config/load.ts";
import { StartError } from "../../run/lookup.ts";
import { type Compaction, chooseCompaction, runProgram } from "../../run/runner.ts";
import { statusOf } from "../../run/spawn.ts";
import { fileAsBlob, rmSync } from "../../system/fs.ts";
import { programEnded } from "../commands.ts";
import { withInbox } from "./database.ts";
import { finishJob, jobWithId, logOf } from "./jobs.ts";
import { shorten } from "./shorten.ts";
import { ensureWaker } from "./waker.ts";
import { isStillWanted, unregisterThisWorker } from "./workers.ts";

/** Runs one job and posts its result. This process's own output is the job's log. */
export async function runJob(id: string, argv: readonly string[]): Promise<void> {
  const job = withInbox((tables) => jobWithId(tables, id));
  if (!job) return;
  const config = await loadConfig(process.cwd());
  let signalled = false;
  process.on("SIGTERM", () => {
    signalled = true;
  });
  const compaction = chooseCompaction(argv, config);
  const status = signalled ? undefined : await run(argv, compaction);

  const log = logOf(job.id);
  const { text, needsFile } = await shorten(fileAsBlob(log), config.outputs, log);
  withInbox((tables) => {
    const ended = jobWithId(tables, id) ?? job;
    finishJob(tables, ended, signalled ? "was stopped" : `ended with exit status ${status}`, text);
    if (isStillWanted(tables, `job ${id}`)) ensureWaker(tables, job.project, config);
    unregisterThisWorker(tables);
  });
  if (!needsFile) rmSync(log, { force: true });
  // Whatever ignored the request to stop is still in this process's own group.
  if (signalled) process.kill(0, "SIGKILL");
}

async function run(argv: readonly string[], compaction: Compaction | undefined): Promise<number> {
  try {
    const outcome = await runProgram(argv, compaction);
    await programEnded(argv, outcome, compaction);
    return statusOf(outcome.child);
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    console.error(error.message);
    return error.status;
  }
}
