import { lineToRun, stopsCommand } from "../../protocols/decision.ts";
import type {
  Answer,
  ForeignCall,
  HookContext,
  HookEvent,
  Protocol,
  SessionEvent,
  UndoRequest,
} from "../../protocols/protocol.ts";
import type { ToolCall } from "../../protocols/tool-call.ts";
import { loadConfig } from "../config/load.ts";
import { noteWhereLineRuns } from "../store/background.ts";
import { logError, swallow } from "../store/error-log.ts";
import { isFirstWarning } from "../store/sessions.ts";
import { stampFiring } from "../store/stamps.ts";
import { UserError } from "../system/errors.ts";
import { backedUp, beforeCommand, readAgentsLine, routeOf } from "./before-command.ts";
import { beforeToolCall } from "./tool-call.ts";

export async function contextOf(agent: string, protocol: Protocol, event: SessionEvent): Promise<HookContext> {
  const cwd = event.cwd || process.cwd();
  const config = await loadConfig(cwd);
  if (config.fault) logError("reading the config", new UserError());
  return { agent, protocol, cwd, config };
}

/** The start of a call that is no line for a POSIX shell: a write tool, PowerShell, or any other tool. */
export async function answerCall(call: ToolCall, context: HookContext): Promise<Answer | undefined> {
  const stop = call.mcp && (await (await import("./tool-arguments.ts")).judgeArguments(call.mcp, call, context));
  if (stop?.action === "deny") return context.protocol.answerCall?.(stop);
  const reason = await beforeToolCall(call, undefined, context).catch(swallow("taking a checkpoint"));
  const decision = reason ? { action: "deny" as const, reason, rulings: [] } : stop;
  return decision && context.protocol.answerCall?.(decision);
}

/** Hands an event to its route. `call` is the same payload as a tool call, if it is one. */
export async function answerEvent(
  event: Exclude<HookEvent, ForeignCall | UndoRequest>,
  call: ToolCall | undefined,
  context: HookContext,
): Promise<Answer | undefined> {
  const { agent, protocol, config } = context;
  if (event.kind === "before-command") {
    const route = routeOf(event.sessionId, context);
    stampFiring(agent, route);
    const line = readAgentsLine(event.command, context, event.sessionId);
    const decision = await backedUp(await beforeCommand(line, event, context, route), call, line, context);
    if (route === "shell") noteWhereLineRuns(lineToRun(decision, event.command), event.inBackground === true);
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
