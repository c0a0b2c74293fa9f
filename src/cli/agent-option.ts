import { AGENTS, type Agent } from "../agents.ts";
import { UserError } from "../system/errors.ts";

export function agentNamed(name: string): Agent {
  const agent = AGENTS.get(name);
  if (!agent) throw new UserError(`unknown agent "${name}". Choose from: ${[...AGENTS.keys()].join(", ")}.`);
  return agent;
}
