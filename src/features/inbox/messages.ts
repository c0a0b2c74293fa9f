import { UserError } from "../../system/errors.ts";
import { existsSync, readFileSync } from "../../system/fs.ts";
import { isRunning, type ProcessId } from "../../system/processes.ts";
import type { Conversation } from "./conversations.ts";
import type { Tables } from "./database.ts";

export interface NewMessage {
  project: string;
  /** The key of the conversation that it is for. Without one, it is for the first in the project to end a turn. */
  target?: string | null | undefined;
  kind: "user" | "agent" | "job" | "channel";
  /** rtk's own words about it. */
  title: string;
  text: string;
  eventId?: string | null | undefined;
}

/** `offered`: a hook is about to answer with it. `given`: the agent has that answer. `done`: the model has had it. */
export interface Message extends NewMessage {
  id: number;
  state: "waiting" | "offered" | "given" | "done";
  /** The process whose crash would lose it: the hook, and then the agent. */
  holder: ProcessId | null;
  /** Stands in the text that carried it, and so in the transcript. */
  tag: string;
  attempts: number;
}

export const MAX_TEXT = 6000;
const MAX_WAITING = 1000;
/** A message that crashes the agent must not do so for ever. */
const MAX_ATTEMPTS = 3;

export function addMessage(tables: Tables, { project, target, kind, title, text, eventId }: NewMessage): void {
  if (kind !== "job" && waitingIn(tables, project).length >= MAX_WAITING) {
    throw new UserError(`${MAX_WAITING} messages are already waiting in ${project}`);
  }
  tables.rows(
    "INSERT INTO messages (project, target, kind, title, text, eventId, at) VALUES (?, ?, ?, ?, ?, ?, ?)",
    ...[project, target, kind, title, text, eventId, Date.now()],
  );
}

export const waitingIn = (tables: Tables, project: string): Message[] =>
  tables.rows("SELECT * FROM messages WHERE state = 'waiting' AND project = ? ORDER BY id", project);

export const waitingFor = (tables: Tables, { key, project }: Conversation): Message[] =>
  waitingIn(tables, project).filter(({ target }) => (target ?? key) === key);

/** Puts back what a crashed hook or agent held, unless the transcript shows that it arrived. */
export function recoverMessages(tables: Tables, project: string): void {
  const held = tables.rows<Message & Pick<Conversation, "transcript">>(
    `SELECT messages.*, transcript FROM messages LEFT JOIN conversations ON key = taker
     WHERE state IN ('offered', 'given') AND messages.project = ?`,
    project,
  );
  for (const { id, state, tag, attempts, transcript } of held.filter(({ holder }) => !isRunning(holder))) {
    const arrived = isRecorded(tag, transcript) ?? state === "given";
    tables.rows(
      "UPDATE messages SET state = ? WHERE id = ?",
      arrived || attempts >= MAX_ATTEMPTS ? "done" : "waiting",
      id,
    );
  }
}

/** Undefined if there is no transcript to tell. */
export const isRecorded = (tag: string, transcript: string | null): boolean | undefined =>
  transcript && existsSync(transcript) ? readFileSync(transcript).includes(tag) : undefined;
