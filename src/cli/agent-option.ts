import { withFeatures } from "../../init/core/features.ts";
import { AGENTS, type Agent } from "../agents.ts";
import { UserError } from "../system/errors.ts";

export function agentNamed(name: string): Agent {
  const agent = AGENTS.get(name);
  if (!agent) throw new UserError(`unknown agent "${name}". Choose from: ${[...AGENTS.keys()].join(", ")}.`);
  const installer: Agent["installer"] = async () =>
    withFeatures(await agent.installer(), name, (await agent.protocol()).capabilities);
  return { ...agent, installer };
}
