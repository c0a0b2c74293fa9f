import { UserError } from "../src/system/errors.ts";
import type { Protocol } from "./protocol.ts";

export interface Agent {
  /** A variable that the agent sets for its shell commands. Statistics tell by it whose truncation applies. */
  shellVariable?: string;
  protocol(): Promise<Protocol>;
}

/** Follows `rtk hook <agent>` in a project's settings. */
export const PROJECT_FLAG = "--project";

/** Loaded on demand, so that one agent's hook pays nothing for the others. */
export const AGENTS = new Map<string, Agent>([
  ["claude", { shellVariable: "CLAUDECODE", protocol: async () => (await import("./claude.ts")).claude }],
  ["gemini", { shellVariable: "GEMINI_CLI", protocol: async () => (await import("./gemini.ts")).gemini }],
  ["codex", { shellVariable: "CODEX_THREAD_ID", protocol: async () => (await import("./codex.ts")).codex }],
  ["opencode", { protocol: async () => (await import("./opencode.ts")).opencode }],
  ["copilot", { protocol: async () => (await import("./copilot.ts")).copilot }],
  ["qwen", { protocol: async () => (await import("./qwen.ts")).qwen }],
  ["cursor", { protocol: async () => (await import("./cursor.ts")).cursor }],
  ["devin", { protocol: async () => (await import("./devin.ts")).devin }],
  ["aider", { protocol: async () => (await import("./aider.ts")).aider }],
]);

export function agentNamed(name: string): Agent {
  const agent = AGENTS.get(name);
  if (!agent) throw new UserError(`unknown agent "${name}". Choose from: ${[...AGENTS.keys()].join(", ")}.`);
  return agent;
}
