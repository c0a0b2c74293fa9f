import { agentNamed } from "../protocols/agents.ts";
import { aider } from "./aider.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { withFeatures } from "./core/features.ts";
import type { Installer } from "./core/installer.ts";
import { cursor } from "./cursor.ts";
import { devin } from "./devin.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";
import { qwen } from "./qwen.ts";

/** By the agent's name in `protocols/agents.ts`. */
const INSTALLERS: Record<string, Installer> = {
  claude,
  gemini,
  codex,
  opencode,
  copilot,
  qwen,
  cursor,
  devin,
  aider,
};

/** What a plain `rtk init` sets up. */
export const DEFAULT_AGENTS: readonly string[] = ["claude", "gemini"];

export async function installerOf(agent: string): Promise<Installer> {
  const { capabilities } = await agentNamed(agent).protocol();
  return withFeatures(INSTALLERS[agent] as Installer, agent, capabilities);
}
