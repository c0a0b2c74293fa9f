import { type AgentSettings, type Decision, lineToRun } from "../../protocols/decision.ts";
import type { BeforeCommand, HookContext } from "../../protocols/protocol.ts";
import { type ToolCall, withCommand } from "../../protocols/tool-call.ts";
import type { Line } from "../command/line.ts";
import { readLine } from "../command/read.ts";
import type { Route } from "../config/config.ts";
import { isOn } from "../config/config.ts";
import { decide } from "../policy/decide.ts";
import { swallow } from "../store/error-log.ts";
import { hasCheckedIn } from "../store/sessions.ts";
import { rtkWords } from "../system/self.ts";
import { readAgentSettings } from "./agent-settings.ts";
import { inheritedVariables, shellVariables } from "./shell-variables.ts";
import { readSourcedFile } from "./sourced-file.ts";
import { beforeToolCall } from "./tool-call.ts";

export function beforeCommand(
  line: Line,
  event: Pick<BeforeCommand, "sessionId" | "handsOff" | "promptsAreOff" | "unwrappable">,
  context: HookContext,
  route: Route = routeOf(event.sessionId, context),
): Promise<Decision> {
  let settings: Promise<AgentSettings> | undefined;
  const { canRewrite, canAsk, ownPath } = context.protocol.capabilities;
  const rtk = rtkWords();
  return decide({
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
    settings: () => {
      settings ??= readAgentSettings(context);
      return settings;
    },
  });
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
