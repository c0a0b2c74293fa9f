import { AGENTS, PROJECT_FLAG } from "../../protocols/agents.ts";
import { stopsCommand } from "../../protocols/decision.ts";
import type { Answer, ForeignCall, HookContext, HookEvent, Protocol, SessionEvent } from "../../protocols/protocol.ts";
import type { ToolCall } from "../../protocols/tool-call.ts";
import { isOn } from "../config/config.ts";
import { loadConfig } from "../config/load.ts";
import { noteWhereLineRuns } from "../store/background.ts";
import { keyOf } from "../store/calls.ts";
import { logError, swallow } from "../store/error-log.ts";
import { isFirstWarning, notePrompt } from "../store/sessions.ts";
import { stampFiring } from "../store/stamps.ts";
import { UserError } from "../system/errors.ts";
import { writeSync } from "../system/fs.ts";
import { stdinText } from "../system/stdin.ts";
import { backedUp, beforeCommand, readAgentsLine, routeOf } from "./before-command.ts";
import { afterToolCall, beforeToolCall } from "./tool-call.ts";

export const MAX_PAYLOAD_BYTES = 32 << 20;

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
  if (answer?.failure) {
    writeSync(2, `${answer.failure.text}\n`);
    process.exitCode = answer.failure.status;
  }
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
  if (!(event || call) || !isOn(process.env.RTK_HOOK_ENABLED || "1")) return undefined;
  if (process.argv.includes(PROJECT_FLAG)) {
    if (await (await import("./project-hook.ts")).usersHookAnswers(payload, agent, protocol)) return undefined;
  }
  if (call?.hasEnded) await afterToolCall(call, agent).catch(swallow("taking a checkpoint"));
  if (event?.kind === "turn-start") notePrompt(keyOf(agent, event.sessionId, undefined));
  if (event) return handle(event, call, await contextOf(agent, protocol, event));
  // A write tool, or a line for PowerShell. Neither is ever stopped.
  if (call && !call.hasEnded) await beforeToolCall(call, undefined, await contextOf(agent, protocol, call));
  return undefined;
}

async function readPayload(): Promise<unknown> {
  const text = stdinText(MAX_PAYLOAD_BYTES);
  return text ? JSON.parse(text) : undefined;
}

async function contextOf(agent: string, protocol: Protocol, event: SessionEvent): Promise<HookContext> {
  const cwd = event.cwd || process.cwd();
  const config = await loadConfig(cwd);
  if (config.fault) logError("reading the config", new UserError());
  return { agent, protocol, cwd, config };
}

async function handle(
  event: Exclude<HookEvent, ForeignCall>,
  call: ToolCall | undefined,
  context: HookContext,
): Promise<Answer | undefined> {
  const { agent, protocol, config } = context;
  if (event.kind === "before-command") {
    const route = routeOf(event.sessionId, context);
    stampFiring(agent, route);
    const line = readAgentsLine(event.command, context, event.sessionId);
    const decision = await backedUp(await beforeCommand(line, event, context, route), call, line, context);
    if (route === "shell")
      noteWhereLineRuns(("command" in decision && decision.command) || event.command, event.inBackground === true);
    if (!config.fault || stopsCommand(decision)) return event.answer(decision);
    // A broken config must not switch the built-in guard or undo off. All else runs as typed.
    return isFirstWarning(agent, event.sessionId)
      ? protocol.tellUser?.(`rtk compacts nothing until its config is mended: ${config.fault}`)
      : undefined;
  }
  // The session still gets its route, for when the config is mended.
  if (config.fault && event.kind !== "session-start") return undefined;
  if (event.kind === "after-command") return (await import("./after-command.ts")).afterCommand(event, context);
  if (event.kind === "tool-result") return (await import("./tool-result.ts")).afterTool(event, context);
  return (await import("./lifecycle.ts")).lifecycle(event, context);
}
