import type { Installer } from "../init/core/installer.ts";
import type { Protocol } from "../protocols/protocol.ts";

export interface Agent {
  /** A variable that the agent sets for its shell commands. Statistics tell by it whose truncation applies. */
  shellVariable: string | undefined;
  protocol(): Promise<Protocol>;
  installer(): Promise<Installer>;
}

/** Loaded on demand, so that one agent's hook pays nothing for the others. */
export const AGENTS = new Map<string, Agent>([
  agent(
    "claude",
    () => import("../protocols/claude.ts"),
    () => import("../init/claude.ts"),
    "CLAUDECODE",
  ),
  agent(
    "gemini",
    () => import("../protocols/gemini.ts"),
    () => import("../init/gemini.ts"),
    "GEMINI_CLI",
  ),
  agent(
    "codex",
    () => import("../protocols/codex.ts"),
    () => import("../init/codex.ts"),
    "CODEX_THREAD_ID",
  ),
  agent(
    "opencode",
    () => import("../protocols/opencode.ts"),
    () => import("../init/opencode.ts"),
  ),
  agent(
    "copilot",
    () => import("../protocols/copilot.ts"),
    () => import("../init/copilot.ts"),
  ),
  agent(
    "qwen",
    () => import("../protocols/qwen.ts"),
    () => import("../init/qwen.ts"),
  ),
  agent(
    "cursor",
    () => import("../protocols/cursor.ts"),
    () => import("../init/cursor.ts"),
  ),
  agent(
    "windsurf",
    () => import("../protocols/windsurf.ts"),
    () => import("../init/windsurf.ts"),
  ),
  agent(
    "aider",
    () => import("../protocols/aider.ts"),
    () => import("../init/aider.ts"),
  ),
]);

/** Each of an agent's two files exports its part under the agent's name. */
function agent<Name extends string>(
  name: Name,
  protocol: () => Promise<Record<NoInfer<Name>, Protocol>>,
  installer: () => Promise<Record<NoInfer<Name>, Installer>>,
  shellVariable?: string,
): [string, Agent] {
  return [
    name,
    { shellVariable, protocol: async () => (await protocol())[name], installer: async () => (await installer())[name] },
  ];
}

/** What a plain `rtk init` sets up. */
export const DEFAULT_AGENTS: readonly string[] = ["claude", "gemini"];
