import type { SessionStart, TurnEnd } from "../../../protocols/lifecycle.ts";
import type { HookContext } from "../../../protocols/protocol.ts";
import { baseName } from "../../command/call.ts";
import { type ProcessId, processAncestors } from "../../system/processes.ts";
import { projectRoot } from "../../system/project.ts";
import type { Tables } from "./database.ts";

export interface Conversation {
  key: string;
  agent: string;
  sessionId: string;
  /** Where the agent was started. */
  folder: string;
  project: string;
  /** The agent that last held it. */
  process: ProcessId | null;
  transcript: string | null;
  mode: string | null;
  /** An option of that agent's which may have narrowed its permissions. */
  narrowedBy: string | null;
  /** The newest message that it has been woken for. */
  wokenFor: number;
  /** How many turn ends in a row the inbox has kept going, and what the model had said by the last. */
  rounds: number;
  said: string | null;
}

const SHELL = /^-?(ba|da|z|k|a|fi)?sh$/;

/** Records, from a hook, that a conversation is in use and by which process. */
export function checkIn(tables: Tables, event: SessionStart | TurnEnd, context: HookContext): Conversation {
  const { agent, cwd, protocol } = context;
  const sessionId = event.sessionId ?? "";
  const key = `${agent}:${sessionId || cwd}`;
  const host = processAncestors().find(({ argv }) => !SHELL.test(baseName(argv[0] ?? "")));
  const harmless = protocol.capabilities.headless?.unattended?.harmlessOptions;
  const narrowedBy = harmless && optionsOf(host?.argv ?? []).find((option) => !harmless.test(option));
  // A later event's folder may be wherever the agent's shell has gone since.
  const fresh = "INSERT OR IGNORE INTO conversations (key, agent, sessionId, folder, project) VALUES (?, ?, ?, ?, ?)";
  tables.rows(fresh, key, agent, sessionId, cwd, projectRoot(cwd));
  const [conversation] = tables.rows<Conversation>(
    `UPDATE conversations SET process = ?, narrowedBy = ?, seenAt = ?, transcript = coalesce(?, transcript),
     mode = coalesce(?, mode) WHERE key = ? RETURNING *`,
    ...[host?.id, narrowedBy?.split("=")[0], Date.now(), event.transcript, event.mode, key],
  );
  return conversation as Conversation;
}

/** Each option as `NAME=VALUE`, where the value is just the next word if none is attached. */
const optionsOf = (argv: readonly string[]): string[] =>
  argv.flatMap((word, index) =>
    /^--?\w/.test(word) ? (word.includes("=") ? word : `${word}=${argv[index + 1]}`) : [],
  );

/** The one used last comes first. */
export const allConversations = (tables: Tables): Conversation[] =>
  tables.rows("SELECT * FROM conversations ORDER BY seenAt DESC");

/** The conversation whose shell this command runs in, if any. */
export function callingConversation(tables: Tables): Conversation | undefined {
  const all = allConversations(tables);
  const host = processAncestors().find(({ id }) => all.some(({ process }) => process === id));
  const held = all.filter(({ process }) => host && process === host.id);
  // One process may hold several, and then tells its shell the session's id, under a name of its own.
  const values = Object.values(process.env);
  return held.find(({ sessionId }) => sessionId && values.includes(sessionId)) ?? held[0];
}

/** The project that a command's folder is in. Outside a repository, that is where an agent was started. */
export const projectAround = (tables: Tables, cwd: string): string =>
  projectRoot(
    cwd,
    allConversations(tables).map(({ project }) => project),
  );
