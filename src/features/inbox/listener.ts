import { createParser, type EventSourceMessage } from "eventsource-parser";
import type { Config } from "../../config/config.ts";
import { loadConfig, withoutFault } from "../../config/load.ts";
import { UserError } from "../../system/errors.ts";
import { isRunning } from "../../system/processes.ts";
import { describeFailure, request, TokenProblem } from "./channel.ts";
import { allConversations, projectAround } from "./conversations.ts";
import { readNote, withInbox, writeNote } from "./database.ts";
import { addMessage } from "./messages.ts";
import { shorten } from "./shorten.ts";
import { ensureWaker } from "./waker.ts";
import { isStillWanted, unregisterThisWorker } from "./workers.ts";

const CHECK_MS = 1000;
const RETRY_MS = { least: 100, usual: 1000, most: 60_000 };
const MAX_EVENT_CHARACTERS = 1 << 20;
const KEEP_ALIVE = /^(ping|heartbeat|keep-?alive)$/i;

/** Carries the channel's events to the inbox. There is one for all projects, so that an event gets one reply. */
export async function runListener(): Promise<void> {
  const config = withoutFault(await loadConfig("/"));
  await Promise.race([listen(config), waitUntilNotNeeded(config)]);
}

async function waitUntilNotNeeded({ inbox: { channel } }: Config): Promise<void> {
  for (let busyAt = Date.now(), wanted = true; wanted; ) {
    await Bun.sleep(CHECK_MS);
    const { inbox } = withoutFault(await loadConfig("/"));
    wanted = withInbox((tables) => {
      if (allConversations(tables).some(({ process }) => isRunning(process))) busyAt = Date.now();
      const idle = Date.now() - busyAt >= inbox.idleMinutes * 60_000;
      if (!idle && isStillWanted(tables, "listener") && Bun.deepEquals(inbox.channel, channel)) return true;
      unregisterThisWorker(tables);
      return false;
    });
  }
}

/** Ends if the token is refused, so that the next hook starts a listener with its own. */
async function listen(config: Config): Promise<void> {
  const stream: Stream = { retryMs: RETRY_MS.usual, failures: 0 };
  for (;;) {
    const startedAt = Date.now();
    const error = await readStream(stream, config).then(
      () => new UserError("the server closed the stream"),
      (thrown) => thrown,
    );
    if (Date.now() - startedAt > RETRY_MS.most) stream.failures = 0;
    withInbox((tables) => writeNote(tables, "channel", `not connected: ${describeFailure(error)}`));
    if (error instanceof TokenProblem) return;
    // While this process stays, no hook starts another that would connect again.
    if (error instanceof StreamEnded) await new Promise(() => {});
    await Bun.sleep(Math.min(stream.retryMs * 2 ** stream.failures++, RETRY_MS.most));
  }
}

class StreamEnded extends UserError {}

interface Stream {
  retryMs: number;
  /** Connections in a row that brought nothing new. */
  failures: number;
}

async function readStream(stream: Stream, config: Config): Promise<void> {
  const { channel } = config.inbox;
  const lastId = withInbox((tables) => readNote(tables, positionName(config)));
  // A header carries bytes, one to a character.
  const position = lastId && { "last-event-id": Buffer.from(lastId).toString("latin1") };
  const response = await request(channel.url, channel, { headers: { accept: "text/event-stream", ...position } });
  if (response.status === 204) throw new StreamEnded("the server answered 204, which means not to reconnect");
  if (!response.body || !/^text\/event-stream/i.test(response.headers.get("content-type") ?? "")) {
    await response.body?.cancel();
    throw new UserError("the server's answer is not text/event-stream");
  }
  withInbox((tables) => writeNote(tables, "channel", undefined));
  const events: EventSourceMessage[] = [];
  const parser = createParser({
    maxBufferSize: MAX_EVENT_CHARACTERS,
    // An id counts even with no data. It comes just before its event, which takes its place.
    onId: (id) => events.push({ id, data: "" }),
    onEvent: (event) => events.splice(0, 1, event),
    onRetry(ms) {
      stream.retryMs = Math.max(ms, RETRY_MS.least);
    },
    onError({ type }) {
      if (type !== "max-buffer-size-exceeded") return;
      // Reconnecting would only bring the same event again.
      parser.reset();
      events.push({ data: "[rtk dropped a megabyte of an event that was too long]" });
    },
  });
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    // By the line, so that a feed gives at most one event, and an overflow loses none of the next.
    for (const line of text.split(/(?<=[\r\n])/)) {
      parser.feed(line);
      for (const event of events.splice(0)) if (await receive(event, config)) stream.failures = 0;
    }
  }
}

/** Stores an event together with its id, so that a crash neither loses nor repeats it. False if it is nothing new. */
async function receive({ id, event = "", data }: EventSourceMessage, config: Config): Promise<boolean> {
  const { text } = await shorten(new Blob([KEEP_ALIVE.test(event) ? "" : data]), config.outputs);
  return withInbox((tables) => {
    if (id !== undefined) writeNote(tables, positionName(config), id);
    // Some servers ignore Last-Event-ID and start again; others count from 1 again after a restart.
    const sql = "SELECT id FROM messages WHERE eventId = ? AND substr(text, 1, 1000) = substr(?, 1, 1000)";
    const conversations = allConversations(tables);
    const latest = conversations.find(({ process }) => isRunning(process)) ?? conversations[0];
    const folder = config.inbox.channel.project;
    const project = folder ? projectAround(tables, folder) : latest?.project;
    if (!text || !project || tables.rows(sql, id, text).length > 0) return false;
    addMessage(tables, { project, kind: "channel", title: "From the team channel:", text, eventId: id });
    ensureWaker(tables, project, config);
    return true;
  });
}

const positionName = ({ inbox }: Config): string => `position ${Bun.hash(inbox.channel.url)}`;
