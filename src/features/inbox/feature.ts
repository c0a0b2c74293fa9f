import type { SessionStart, TurnEnd } from "../../../protocols/lifecycle.ts";
import type { HookContext } from "../../../protocols/protocol.ts";
import { existsSync } from "../../system/fs.ts";
import type { Feature } from "../feature.ts";
import { postReply } from "./channel.ts";
import { type Conversation, checkIn } from "./conversations.ts";
import { databasePath, deleteExpired, type Tables, withInbox } from "./database.ts";
import { deliverMessages } from "./delivery.ts";
import { jobsIn } from "./jobs.ts";
import { startWaker } from "./waker.ts";
import { ensureWorker, stopWorkers } from "./workers.ts";

const INSTRUCTIONS =
  "Start a long command with `rtk bg -- CMD`. Do not poll it: once it has ended, its exit status and output reach you at the end of a turn. `rtk bg --list` and `rtk bg --stop ID` manage such jobs.";
/** A job that fails at once should be heard of in this turn, so a turn's end waits until jobs are this old. */
const YOUNG_JOB_MS = 2000;

export const inbox: Feature = {
  async sessionStart(event, context) {
    withInbox((tables) => {
      deleteExpired(tables);
      registerSession(tables, event, context);
    });
    return INSTRUCTIONS;
  },

  async turnEnd(event, context) {
    const conversation = withInbox((tables) => registerSession(tables, event, context));
    while (withInbox((tables) => hasYoungJob(tables, conversation))) await Bun.sleep(100);
    const { continuation, reply } = withInbox((tables) => deliverMessages(tables, conversation, event));
    await postReply(reply, conversation, context.config.inbox.channel);
    return continuation;
  },

  async stop(all) {
    const names = existsSync(databasePath()) ? await stopWorkers(all) : [];
    return names.map((name) => `stopped the inbox's ${name}`);
  },
};

/** Records the conversation, and starts the workers that the user's settings ask for. */
function registerSession(tables: Tables, event: SessionStart | TurnEnd, context: HookContext): Conversation {
  const conversation = checkIn(tables, event, context);
  const { wake, channel } = context.config.inbox;
  if (wake && context.protocol.capabilities.headless?.unattended) startWaker(tables, conversation);
  if (channel.url) ensureWorker(tables, { name: "listener", folder: conversation.folder });
  return conversation;
}

const hasYoungJob = (tables: Tables, { key, project }: Conversation): boolean =>
  jobsIn(tables, project).some(
    ({ owner, outcome, at }) => owner === key && outcome === null && Math.abs(Date.now() - at) < YOUNG_JOB_MS,
  );
