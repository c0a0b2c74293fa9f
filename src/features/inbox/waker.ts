import { AGENTS } from "../../../protocols/agents.ts";
import type { Config } from "../../config/config.ts";
import { loadConfig, withoutFault } from "../../config/load.ts";
import { HOUR_MS } from "../../store/retention.ts";
import { messageOf } from "../../system/errors.ts";
import { isRunning } from "../../system/processes.ts";
import { allConversations, type Conversation } from "./conversations.ts";
import { type Tables, withInbox, writeNote } from "./database.ts";
import { jobsIn } from "./jobs.ts";
import { type Message, recoverMessages, waitingFor } from "./messages.ts";
import { ensureWorker, isStillWanted, unregisterThisWorker } from "./workers.ts";

const CHECK_MS = 1000;
/** The messages come through the turn-end hook. In a prompt they would be in argv, and `@file` in them would be read. */
const PROMPT = "rtk resumed this conversation for new inbox messages. Answer with one word now; they follow.";

/**
 * Starts the process that waits to resume a conversation. Called from the conversation's own hook, it keeps the
 * agent's environment, keys included, without any of it being stored.
 */
export function startWaker(tables: Tables, { key, agent, folder, sessionId }: Conversation): void {
  if (sessionId) ensureWorker(tables, { name: `waker ${key}`, folder, agent });
}

/** After a new message: for a conversation whose waker has gone, as after a reboot. */
export function ensureWaker(tables: Tables, project: string, config: Config): void {
  if (!config.inbox.wake) return;
  const due = allConversations(tables).filter(
    (other) => other.project === project && messagesToWakeFor(tables, other).length > 0,
  );
  for (const conversation of due) startWaker(tables, conversation);
}

export async function runWaker(key: string): Promise<void> {
  for (let busyAt = Date.now(); ; await Bun.sleep(CHECK_MS)) {
    const { inbox } = withoutFault(await loadConfig("/"));
    const step = withInbox((tables) => {
      const next = nextStep(tables, key, inbox, Date.now() - busyAt);
      if (next === "end") unregisterThisWorker(tables);
      return next;
    });
    if (step === "end") return;
    if (typeof step === "object") {
      const problem = await resume(step).catch(messageOf);
      withInbox((tables) => writeNote(tables, "wake", problem && `${step.key} was not woken: ${problem}`));
    }
    if (step !== "idle") busyAt = Date.now();
  }
}

/** Gives the conversation if it is to be resumed now. */
function nextStep(
  tables: Tables,
  key: string,
  settings: Config["inbox"],
  idleMs: number,
): Conversation | "busy" | "idle" | "end" {
  const all = allConversations(tables);
  const conversation = all.find((other) => other.key === key);
  if (!conversation || !settings.wake || !isStillWanted(tables, `waker ${key}`)) return "end";
  if (isRunning(conversation.process)) return "busy";
  const { project } = conversation;
  recoverMessages(tables, project);
  const hasJobs = jobsIn(tables, project).some(({ owner, outcome }) => owner === key && outcome === null);
  const newest = messagesToWakeFor(tables, conversation).at(-1);
  if (!newest) {
    const isLatest = all.find((other) => other.project === project) === conversation;
    return hasJobs ? "busy" : isLatest && idleMs < settings.idleMinutes * 60_000 ? "idle" : "end";
  }
  if (tables.rows("SELECT at FROM wakes WHERE at > ?", Date.now() - HOUR_MS).length >= settings.wakesPerHour) {
    writeNote(tables, "wake", `the limit of ${settings.wakesPerHour} wakes an hour is reached`);
    return "busy";
  }
  if (!conversation.narrowedBy) tables.rows("INSERT INTO wakes VALUES (?)", Date.now());
  // One try for each message, so that an agent that cannot start does not use up the hour's wakes.
  tables.rows("UPDATE conversations SET wokenFor = ? WHERE key = ?", newest.id, key);
  return conversation;
}

/** The messages to wake it for. One without a target goes to a running agent if there is one, else to the last. */
function messagesToWakeFor(tables: Tables, conversation: Conversation): Message[] {
  if (isRunning(conversation.process)) return [];
  const peers = allConversations(tables).filter(({ project }) => project === conversation.project);
  const takesAny = peers[0]?.key === conversation.key && !peers.some(({ process }) => isRunning(process));
  return waitingFor(tables, conversation).filter(
    ({ id, target }) => id > conversation.wokenFor && (target || takesAny),
  );
}

/** Runs the agent to its end, and says what went wrong, if anything. */
async function resume({ agent, sessionId, folder, mode, narrowedBy }: Conversation): Promise<string | undefined> {
  const { program, headless } = (await AGENTS.get(agent)?.protocol())?.capabilities ?? {};
  const { resume, unattended } = headless ?? {};
  if (!program || !resume || !unattended) return "rtk cannot resume this agent with its permissions unchanged";
  if (narrowedBy) return `it ran with ${narrowedBy}, and without that it might have wider permissions`;
  // The terminal that the agent ran in is someone else's by now.
  const isStale = (name: string): boolean => /^TMUX(_PANE)?$/.test(name) || !!unattended.sessionVariables?.test(name);
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isStale(name)));
  const child = Bun.spawn([program, ...unattended.options(mode ?? undefined), ...resume(sessionId, PROMPT)], {
    cwd: folder,
    env: { ...env, PWD: folder },
    stdio: ["ignore", "ignore", "ignore"],
    timeout: HOUR_MS,
  });
  // An uninstall signals the whole group. Staying until the agent has gone lets it see that, or use force.
  const stay = (): void => void child.exited.then(() => process.kill(0, "SIGKILL"));
  process.on("SIGTERM", stay);
  const status = await child.exited;
  process.off("SIGTERM", stay);
  return status === 0 ? undefined : `${program} ended with ${status}`;
}
