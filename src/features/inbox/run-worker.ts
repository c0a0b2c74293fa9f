import { logError } from "../../store/error-log.ts";
import { UserError } from "../../system/errors.ts";
import { withInbox } from "./database.ts";
import { isStillWanted } from "./workers.ts";

/** `rtk inbox-worker NAME [PROGRAM...]`. It waits here until whoever started it has recorded it. */
export async function runWorker(name: string, argv: readonly string[]): Promise<void> {
  if (!withInbox((tables) => isStillWanted(tables, name))) throw new UserError("only the inbox starts its workers");
  await work(name, argv).catch((error) => {
    // Nobody reads a detached process's errors.
    logError("running a feature", error, "inbox");
    process.exitCode = 1;
  });
  process.exit();
}

async function work(name: string, argv: readonly string[]): Promise<void> {
  const subject = name.slice(name.indexOf(" ") + 1);
  if (name.startsWith("job ")) await (await import("./job-worker.ts")).runJob(subject, argv);
  else if (name.startsWith("waker ")) await (await import("./waker.ts")).runWaker(subject);
  else await (await import("./listener.ts")).runListener();
}
