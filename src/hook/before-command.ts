import { resolve } from "node:path";
import type { BeforeCommand, Environment } from "../../protocols/protocol.ts";
import { isOn } from "../config/config.ts";
import { decide } from "../engine/decide.ts";
import type { AgentSettings, Decision, Route } from "../engine/types.ts";
import { hasCheckedIn } from "../store/session-names.ts";
import { exists } from "../system/read-text.ts";
import { rtkWords } from "../system/self.ts";
import { type HookContext, readAgentSettings } from "./context.ts";

export function beforeCommand(
  event: Omit<BeforeCommand, "answer">,
  context: HookContext,
  route: Route = routeOf(event.sessionId, context),
): Promise<Decision> {
  let settings: Promise<AgentSettings> | undefined;
  const { canRewrite, takesSaveStep, ownPath } = context.protocol.capabilities;
  const rtk = rtkWords();
  return decide({
    command: event.command,
    cwd: context.cwd,
    env: shellEnvironment(context),
    canRewrite,
    takesSaveStep,
    ownPath,
    asksAboutGroups: context.protocol.capabilities.asksAboutGroups,
    route,
    config: context.config,
    rtk: ownPath ? { ...rtk, usual: rtk.absolute } : rtk,
    handsOff: isOn(process.env.RTK_DISABLED) ? "RTK_DISABLED is set" : event.handsOff,
    unwrappable: event.unwrappable,
    mayExist: (path) => exists(resolve(context.cwd, path)),
    settings: () => {
      settings ??= readAgentSettings(context);
      return settings;
    },
  });
}

/** Takes the snapshot that a decision asks of the hook itself. Without it, the command is denied. */
export async function backedUp(decision: Decision, line: string, { cwd, config }: HookContext): Promise<Decision> {
  if (decision.action === "deny" || !decision.backUp) return decision;
  const reason = (await import("../safety/save.ts")).saveLine(line, cwd, config);
  return reason ? { action: "deny", reason, findings: decision.findings } : decision;
}

function shellEnvironment({ protocol }: HookContext): Environment {
  const hookOnly = protocol.capabilities.hookOnlyVariables ?? [];
  // A view, because copying the environment takes longer than the decision itself.
  return new Proxy(process.env, { get: (env, name: string) => (hookOnly.includes(name) ? undefined : env[name]) });
}

export function routeOf(sessionId: string | undefined, { agent, protocol, config }: HookContext): Route {
  const { route, sessionRoute } = protocol.capabilities;
  return sessionRoute && sessionId && config.route === "auto" && hasCheckedIn(agent, sessionId) ? sessionRoute : route;
}
