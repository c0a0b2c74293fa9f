import { resolve } from "node:path";
import type { AgentSettings, Decision } from "../../protocols/decision.ts";
import type { BeforeCommand, Environment, HookContext } from "../../protocols/protocol.ts";
import type { Route } from "../config/config.ts";
import { isOn } from "../config/config.ts";
import { decide } from "../policy/decide.ts";
import { hasCheckedIn } from "../store/sessions.ts";
import { existsSync } from "../system/fs.ts";
import { rtkWords } from "../system/self.ts";
import { readAgentSettings } from "./agent-settings.ts";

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
    mayExist: (path) => existsSync(resolve(context.cwd, path)),
    settings: () => {
      settings ??= readAgentSettings(context);
      return settings;
    },
  });
}

/** Takes the snapshot that a decision asks of the hook itself. Without it, the command is denied. */
export async function backedUp(decision: Decision, line: string, { cwd, config }: HookContext): Promise<Decision> {
  if (decision.action === "deny" || !decision.backUp) return decision;
  const reason = (await import("../policy/save.ts")).saveLine(line, cwd, config);
  return reason ? { action: "deny", reason, rulings: decision.rulings } : decision;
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
