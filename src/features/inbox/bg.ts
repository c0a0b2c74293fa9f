import { readLine } from "../../command/read.ts";
import { startsJob } from "../../command/rtk-arguments.ts";
import { isNeverStored } from "../../compact/select.ts";
import type { Config } from "../../config/config.ts";
import { loadConfig } from "../../config/load.ts";
import { guardExpanded } from "../../policy/guard/expanded.ts";
import { denialText } from "../../policy/guard/match.ts";
import { matchesFor } from "../../policy/guard.ts";
import { undecodableArguments } from "../../run/inherited.ts";
import { OWNER_ONLY_FOLDER } from "../../store/location.ts";
import { DAY_MS, pruneFiles } from "../../store/retention.ts";
import { UserError } from "../../system/errors.ts";
import { mkdirSync } from "../../system/fs.ts";
import { isGroupRunning, stopGroup } from "../../system/processes.ts";
import { quote } from "../../system/quote.ts";
import { saveLine } from "../../undo/save.ts";
import { requireFeature } from "../switches.ts";
import { callingConversation, projectAround } from "./conversations.ts";
import { withInbox } from "./database.ts";
import { jobsIn, jobWithId, labelOf, logFolder, startJob, stateOf } from "./jobs.ts";

interface Options {
  list?: boolean;
  stop?: string;
  judge?: boolean;
}

const LISTED_ENDED = 10;

export async function bg(argv: readonly string[], options: Options): Promise<void> {
  if (options.judge) process.exit(1);
  requireFeature("inbox");
  if (argv.length === 0 && options.list) return list();
  if (argv.length === 0 && options.stop !== undefined) return stop(options.stop);
  // The hook knows a job by this one spelling, so no other may start one.
  if (!startsJob(process.argv.slice(2))) throw new UserError("write it as: rtk bg -- PROGRAM [ARGS...]");
  await start(argv);
}

async function start(argv: readonly string[]): Promise<void> {
  if (undecodableArguments(argv)) throw new UserError("a job's arguments must be UTF-8 text");
  const cwd = process.cwd();
  const config = await loadConfig(cwd);
  const refusal = await guardAndBackUp(argv, config);
  if (refusal) throw new UserError(refusal.replace(/^rtk:? /, ""));
  const id = withInbox((tables) => {
    mkdirSync(logFolder(), { recursive: true, mode: OWNER_ONLY_FOLDER });
    pruneFiles(logFolder(), { maxAgeMs: config.outputs.maxAgeDays * DAY_MS });
    return startJob(tables, argv, cwd);
  });
  console.log(`Job ${id} started. Its result goes to the inbox; do not poll.`);
}

/** What the hook does for a command typed bare. Says why, if it must not run. */
async function guardAndBackUp(argv: readonly string[], config: Config): Promise<string | undefined> {
  const cwd = process.cwd();
  const line = readLine(argv.map(quote).join(" "), cwd, process.env);
  if (isNeverStored(line, config))
    return "a job's output is stored, and outputs.exclude forbids that for this command. Run it without rtk bg.";
  const denial = (await matchesFor({ line, cwd, config, env: process.env })).find(({ action }) => action === "deny");
  return denial ? denialText(denial) : saveLine(line, cwd, config.undo, guardExpanded(config));
}

function list(): void {
  const jobs = withInbox((tables) =>
    jobsIn(tables, callingConversation(tables)?.project ?? projectAround(tables, process.cwd())),
  );
  const recent = jobs.filter(({ outcome }) => outcome !== null).slice(-LISTED_ENDED);
  const lines = jobs
    .filter((job) => job.outcome === null || recent.includes(job))
    .map((job) => `${job.id}  ${labelOf(job)}  ${stateOf(job)}`);
  console.log(lines.join("\n") || "No jobs in this project.");
}

async function stop(id: string): Promise<void> {
  const worker = withInbox((tables) => {
    const found = jobWithId(tables, id);
    if (!found) throw new UserError(`there is no job ${id}. See: rtk bg --list`);
    const by = (callingConversation(tables)?.key ?? null) === found.owner ? "owner" : "other";
    const isLive = found.outcome === null && isGroupRunning(found.process);
    if (isLive) tables.rows("UPDATE jobs SET stopped = ? WHERE id = ?", by, id);
    return isLive ? found.process : null;
  });
  const stopped = worker !== null && (await stopGroup(worker));
  console.log(stopped ? `Job ${id} stopped.` : `Job ${id} had already ended.`);
}
