import type { Config } from "../../config/config.ts";
import { codeOf, UserError } from "../../system/errors.ts";
import { isLoopback } from "../../system/loopback.ts";
import type { Conversation } from "./conversations.ts";
import { withInbox, writeNote } from "./database.ts";
import type { Delivery } from "./delivery.ts";

export type ChannelSettings = Config["inbox"]["channel"];

/** Trying again cannot help until a session brings another token. */
export class TokenProblem extends UserError {}

/** The agent waits for the hook that posts. */
const POST_TIMEOUT_MS = 10_000;

/** One request with the channel's token. No redirect is followed, so the token goes to no other address. */
export async function request(url: string, { tokenEnv }: ChannelSettings, init: RequestInit): Promise<Response> {
  const token = tokenEnv && process.env[tokenEnv]?.trim();
  if (tokenEnv && !token) throw new TokenProblem(`${tokenEnv} is not set in the agent's environment`);
  const headers = { ...init.headers, ...(token && { authorization: `Bearer ${token}` }) };
  // Only on loopback may the request be plain http, which a proxy could read.
  const proxy = isLoopback(new URL(url)) ? false : undefined;
  const response = await fetch(url, { ...init, headers, proxy, redirect: "manual" });
  if (response.ok) return response;
  await response.body?.cancel();
  throw new (response.status === 401 ? TokenProblem : UserError)(`the server answered ${response.status}`);
}

/** For storing. The runtime's own messages are left out, since one about a bad header quotes the token. */
export const describeFailure = (error: unknown): string =>
  error instanceof UserError ? error.message : String(codeOf(error) ?? (error as Error).name);

/** Tries once: after a timeout, nobody knows whether the server has the reply. */
export async function postReply(reply: Delivery["reply"], from: Conversation, channel: ChannelSettings): Promise<void> {
  if (!reply || !channel.replyUrl) return;
  const body = { text: reply.text, in_reply_to: reply.to.flatMap(({ eventId }) => eventId ?? []), agent: from.agent };
  const problem = await request(channel.replyUrl, channel, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(POST_TIMEOUT_MS),
  })
    .then(async (response) => void (await response.body?.cancel()))
    .catch((error) => `the last reply was not posted: ${describeFailure(error)}`);
  withInbox((tables) => writeNote(tables, "reply", problem));
}
