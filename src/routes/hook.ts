import { AGENTS, PROJECT_FLAG } from "../../protocols/agents.ts";
import type { Milestone } from "../../protocols/milestone.ts";
import { withMessage } from "../../protocols/pre-tool-use.ts";
import type { Answer, ForeignCall, HookEvent, Protocol } from "../../protocols/protocol.ts";
import type { ToolCall } from "../../protocols/tool-call.ts";
import { isOn } from "../config/config.ts";
import { swallow } from "../store/error-log.ts";
import { stdinText } from "../system/stdin.ts";
import { afterBatch, afterToolCall, atSessionStart, beforeTurn } from "./tool-call.ts";

const MAX_PAYLOAD_BYTES = 32 << 20;

/** `rtk hook <agent>`. Whatever goes wrong, it gives the agent's idle answer and ends with 0, so the command runs as typed. */
export async function runHook(agent: string): Promise<void> {
  const loading = AGENTS.get(agent)?.protocol();
  // Some agents show or act on a hook's stderr, so even that stays empty after an error.
  const answer = await respond(agent, loading)
    .then((given) => given && { ...given, text: JSON.stringify(given.json) })
    .catch(swallow("answering a hook", agent));
  const text = answer?.text ?? JSON.stringify((await loading)?.capabilities.idleAnswer);
  if (text) console.log(text);
  await Promise.try(() => answer?.onGiven?.()).catch(swallow("answering a hook", agent));
}

async function respond(agent: string, loading: Promise<Protocol> | undefined): Promise<Answer | undefined> {
  const [payload, protocol] = await Promise.all([
    readPayload().catch(swallow("reading the hook's payload", agent)),
    loading,
  ]);
  if (payload === undefined || !protocol) return undefined;
  const event = protocol.parse(payload, process.env);
  if (event?.kind === "foreign-call") return event.answer;
  const call = protocol.toolCall?.(payload, process.env);
  const milestone = protocol.milestone?.(payload, process.env);
  if (!(event || call || milestone) || !isOn(process.env.RTK_HOOK_ENABLED || "1")) return undefined;
  if (process.argv.includes(PROJECT_FLAG)) {
    if (await (await import("./project-hook.ts")).usersHookAnswers(payload, agent, protocol)) return undefined;
  }
  const line = await tellUndo(call, milestone, agent).catch(swallow("taking a checkpoint"));
  const answer = await route(event, call?.hasEnded ? undefined : call, agent, protocol).catch(
    swallow("answering a hook", agent),
  );
  return line ? withMessage(answer, protocol.tellUser?.(line)) : answer;
}

/** Gives a line for the user. */
async function tellUndo(
  call: ToolCall | undefined,
  milestone: Milestone | undefined,
  agent: string,
): Promise<string | undefined> {
  if (call?.hasEnded) return afterToolCall(call, agent);
  if (milestone?.kind === "batch-end") await afterBatch(milestone, agent);
  if (milestone?.kind === "prompt") await beforeTurn(agent, milestone);
  if (milestone?.kind === "session-start") await atSessionStart(milestone);
  return undefined;
}

async function route(
  event: Exclude<HookEvent, ForeignCall> | undefined,
  begun: ToolCall | undefined,
  agent: string,
  protocol: Protocol,
): Promise<Answer | undefined> {
  if (event?.kind === "undo-request")
    return (await import("./undo-request.ts")).answerUndoRequest(event, agent, protocol);
  // The end of most calls needs neither the config nor the parser.
  const session = event ?? begun;
  if (!session) return undefined;
  const { answerCall, answerEvent, contextOf } = await import("./event.ts");
  const context = await contextOf(agent, protocol, session);
  return event ? answerEvent(event, begun, context) : begun && answerCall(begun, context);
}

async function readPayload(): Promise<unknown> {
  const text = stdinText(MAX_PAYLOAD_BYTES);
  return text ? JSON.parse(text) : undefined;
}
