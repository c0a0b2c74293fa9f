import type { TurnEnd } from "../../../protocols/lifecycle.ts";
import { processAt } from "../../system/processes.ts";
import type { Continuation } from "../feature.ts";
import type { Conversation } from "./conversations.ts";
import { type Tables, withInbox, writeNote } from "./database.ts";
import { isRecorded, type Message, recoverMessages, waitingFor } from "./messages.ts";
import { render } from "./render.ts";

/** A model that answers every message with a new job would never stop. The rest waits for its next turn. */
const MAX_ROUNDS = 5;
/** Claude moves a longer hook text to a file. */
const MAX_BATCH = 9000;

export interface Delivery {
  continuation: Continuation | undefined;
  /** What the model said to the channel's messages of the round before. */
  reply: { text: string; to: Message[] } | undefined;
}

/** One turn end: closes the round before it, and takes the next messages. */
export function deliverMessages(tables: Tables, conversation: Conversation, event: TurnEnd): Delivery {
  const { key, project, transcript } = conversation;
  recoverMessages(tables, project);
  const sql = "UPDATE messages SET state = 'done' WHERE state = 'given' AND taker = ? RETURNING *";
  const answered = tables.rows<Message>(sql, key).sort((a, b) => a.id - b.id);
  const said = saidSince(conversation.said, event);
  const fromChannel = answered.filter(({ kind }) => kind === "channel");

  if (fromChannel.length > 0 && !said) {
    const cause =
      event.reply === undefined ? "the agent does not tell its hooks what it said" : "its round gave no answer";
    writeNote(tables, "reply", `none was posted for the last channel message: ${cause}`);
  }

  const sameTurn = said !== undefined || (answered[0] && isRecorded(answered[0].tag, transcript));
  const rounds = sameTurn ? conversation.rounds : 0;
  const batch = rounds < MAX_ROUNDS ? firstBatch(waitingFor(tables, conversation)) : [];
  const next = batch.length > 0 ? [rounds + 1, event.reply ?? ""] : [0, null];
  tables.rows("UPDATE conversations SET rounds = ?, said = ? WHERE key = ?", ...next, key);
  return {
    continuation: batch.length > 0 ? offer(tables, batch, conversation) : undefined,
    reply: said && fromChannel.length > 0 ? { text: said, to: fromChannel } : undefined,
  };
}

/** What the model has said since the inbox kept its turn going. Undefined if this is another turn, which is the user's own. */
function saidSince(earlier: string | null, { reply = "", cumulative, continued }: TurnEnd): string | undefined {
  if (earlier === null) return undefined;
  // Gemini forgets that a turn was continued as soon as the model calls a tool.
  if (cumulative && earlier && reply.startsWith(`${earlier}\n`)) return reply.slice(earlier.length + 1);
  if (!continued) return undefined;
  return cumulative && reply === earlier ? "" : reply;
}

/** The channel's messages get a round of their own, so that the answer to it holds nothing meant for the user. */
function firstBatch(waiting: readonly Message[]): Message[] {
  const isPublic = (message: Message | undefined): boolean => message?.kind === "channel";
  const end = waiting.findIndex(
    (message, index) =>
      index > 0 &&
      (isPublic(message) !== isPublic(waiting[0]) || render(waiting.slice(0, index + 1), "").length > MAX_BATCH),
  );
  return waiting.slice(0, end === -1 ? undefined : end);
}

function offer(tables: Tables, batch: readonly Message[], { key, process: agent }: Conversation): Continuation {
  const tag = crypto.randomUUID().slice(0, 8);
  const sql =
    "UPDATE messages SET state = 'offered', taker = ?, holder = ?, tag = ?, attempts = attempts + 1 WHERE id = ?";
  const hook = processAt(process.pid)?.id;
  for (const { id } of batch) tables.rows(sql, key, hook, tag, id);
  return {
    text: render(batch, tag),
    onGiven: () =>
      withInbox(({ rows }) => rows("UPDATE messages SET state = 'given', holder = ? WHERE tag = ?", agent, tag)),
  };
}
