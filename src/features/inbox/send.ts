import { loadConfig } from "../../config/load.ts";
import { UserError } from "../../system/errors.ts";
import { isRunning } from "../../system/processes.ts";
import { requireFeature } from "../switches.ts";
import { allConversations, type Conversation, callingConversation, projectAround } from "./conversations.ts";
import { readNote, type Tables, withInbox } from "./database.ts";
import { addMessage, MAX_TEXT, waitingIn } from "./messages.ts";
import { ensureWaker } from "./waker.ts";
import { runningWorkers } from "./workers.ts";

export async function send(words: readonly string[], options: { to?: string; list?: boolean }): Promise<void> {
  requireFeature("inbox");
  const cwd = process.cwd();
  if (options.list) return console.log(withInbox((tables) => overview(tables, projectAround(tables, cwd))));
  const typed = words.join(" ");
  const text = typed === "-" ? await readInput() : typed;
  if (text.trim() === "") throw new UserError("the message is empty. Example: rtk send 'staging is back up'");
  if (text.length > MAX_TEXT)
    throw new UserError(`a message may have at most ${MAX_TEXT} characters. Send a file's path instead.`);

  const config = await loadConfig(cwd);
  const project = withInbox((tables) => {
    const project = projectAround(tables, cwd);
    const target = options.to === undefined ? undefined : conversationNamed(options.to, tables, project);
    // One agent must not pass for the user with another, nor choose the environment that another wakes in.
    const sender = callingConversation(tables);
    const from = sender
      ? { kind: "agent" as const, title: `From the shell of a ${sender.agent} conversation (rtk send):` }
      : { kind: "user" as const, title: "From the user's terminal (rtk send):" };
    addMessage(tables, { project, target: target?.key, ...from, text });
    if (!sender) ensureWaker(tables, project, config);
    return project;
  });
  console.log(`Sent to the inbox of ${project}.`);
}

async function readInput(): Promise<string> {
  let text = "";
  for await (const part of Bun.stdin.stream().pipeThrough(new TextDecoderStream())) {
    text += part;
    if (text.length > MAX_TEXT) break;
  }
  return text;
}

function conversationNamed(start: string, tables: Tables, project: string): Conversation {
  const [first, ...others] = conversationsIn(tables, project).filter(({ sessionId }) => sessionId.startsWith(start));
  if (first && others.length === 0) return first;
  throw new UserError(
    `"${start}" names ${first ? "more than one" : "no"} conversation in ${project}. See: rtk send --list`,
  );
}

const conversationsIn = (tables: Tables, project: string): Conversation[] =>
  allConversations(tables).filter((conversation) => conversation.project === project);

function overview(tables: Tables, project: string): string {
  const waiting = waitingIn(tables, project);
  const countFor = (key: string | null): number => waiting.filter(({ target }) => target === key).length;
  const listens = runningWorkers(tables).some(({ name }) => name === "listener");
  return [
    ...conversationsIn(tables, project).map(
      ({ key, agent, sessionId, process }) =>
        `${sessionId}  ${agent}  ${isRunning(process) ? "running" : "ended"}  ${countFor(key)} waiting`,
    ),
    `${countFor(null)} waiting for any conversation in ${project}`,
    ...(listens && !readNote(tables, "channel") ? ["channel: listening"] : []),
    ...["channel", "reply", "wake"].flatMap((name) => readNote(tables, name)?.replace(/^/, `${name}: `) ?? []),
  ].join("\n");
}
