import { UserError } from "../../system/errors.ts";
import { withInbox } from "./database.ts";
import { isOnDuty } from "./workers.ts";

/** `rtk inbox-worker NAME`. It waits here until whoever started it has recorded it. */
export async function runWorker(name: string): Promise<void> {
  if (!withInbox((tables) => isOnDuty(tables, name))) throw new UserError("only the inbox starts its workers");
  const subject = name.slice(name.indexOf(" ") + 1);
  if (name.startsWith("job ")) await (await import("./job-worker.ts")).runJob(subject);
  else if (name.startsWith("waker ")) await (await import("./waker.ts")).runWaker(subject);
  else await (await import("./listener.ts")).runListener();
}
