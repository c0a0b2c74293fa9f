import { type AgentSettings, type Decision, lineToRun } from "../../protocols/decision.ts";
import type { BeforeCommand, HookContext } from "../../protocols/protocol.ts";
import { type ToolCall, withCommand } from "../../protocols/tool-call.ts";
import type { Line } from "../command/line.ts";
import { readLine } from "../command/read.ts";
import type { Route } from "../config/config.ts";
import { isOn } from "../config/config.ts";
import { decide } from "../policy/decide.ts";
import type { PendingCommand } from "../policy/pending.ts";
import { swallow } from "../store/error-log.ts";
import { hasCheckedIn } from "../store/sessions.ts";
import { rtkWords } from "../system/self.ts";
import { readAgentSettings } from "./agent-settings.ts";
import { inheritedVariables, shellVariables } from "./shell-variables.ts";
import { readSourcedFile } from "./sourced-file.ts";
import { beforeToolCall } from "./tool-call.ts";

/** With `isTrial`, the decision is only shown, and uses up no allowance. */
type Occasion = Pick<BeforeCommand, "sessionId" | "handsOff" | "promptsAreOff" | "unwrappable"> & { isTrial?: boolean };

export const beforeCommand = (
  line: Line,
  event: Occasion,
  context: HookContext,
  route: Route = routeOf(event.sessionId, context),
): Promise<Decision> => decide(pendingCommand(line, event, context, route));

export function pendingCommand(
  line: Line,
  event: Occasion,
  context: HookContext,
  route: Route,
): PendingCommand & Required<Pick<PendingCommand, "consentTo">> {
  let settings: Promise<AgentSettings> | undefined;
  const { canRewrite, canAsk, ownPath } = context.protocol.capabilities;
  const rtk = rtkWords();
  return {
    line,
    cwd: context.cwd,
    env: inheritedVariables(context),
    shellVariables: shellVariables(context, event.sessionId),
    canRewrite,
    canAsk: canAsk && !event.promptsAreOff,
    ownPath,
    route,
    config: context.config,
    rtk: ownPath ? { ...rtk, usual: rtk.absolute } : rtk,
    handsOff: isOn(process.env.RTK_DISABLED) ? "RTK_DISABLED is set" : event.handsOff,
    unwrappable: event.unwrappable,
    readFile: readSourcedFile,
    machine: async () => (await import("./machine.ts")).machineOf(context),
    consentTo: async (request) => (await import("./consent.ts")).consentTo(request, context.cwd, event),
    settings: () => {
      settings ??= readAgentSettings(context);
      return settings;
    },
  };
}

export const readAgentsLine = (text: string, context: HookContext, sessionId?: string): Line =>
  readLine(text, context.cwd, shellVariables(context, sessionId));

/** Takes a checkpoint, and saves what the line names for destruction. If the latter fails, the command is denied. */
export async function backedUp(
  decision: Decision,
  call: ToolCall | undefined,
  line: Line,
  context: HookContext,
): Promise<Decision> {
  if (decision.action === "deny" || !call) return decision;
  const command = lineToRun(decision, line.text);
  const reason = await beforeToolCall(withCommand(call, command), line, context).catch(swallow("taking a checkpoint"));
  return reason ? { action: "deny", reason, rulings: decision.rulings } : decision;
}

export function routeOf(sessionId: string | undefined, { agent, protocol, config }: HookContext): Route {
  const { route, sessionRoute } = protocol.capabilities;
  return sessionRoute && sessionId && config.route === "auto" && hasCheckedIn(agent, sessionId) ? sessionRoute : route;
}
