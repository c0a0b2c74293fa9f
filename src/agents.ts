import type { Installer } from "../init/core/installer.ts";
import type { Protocol } from "../protocols/protocol.ts";

export interface Agent {
  protocol(): Promise<Protocol>;
  installer(): Promise<Installer>;
}

/** Loaded on demand, so that one agent's hook pays nothing for the others. */
export const AGENTS = new Map<string, Agent>([
  [
    "claude",
    {
      protocol: async () => (await import("../protocols/claude.ts")).claude,
      installer: async () => (await import("../init/claude.ts")).claude,
    },
  ],
  [
    "gemini",
    {
      protocol: async () => (await import("../protocols/gemini.ts")).gemini,
      installer: async () => (await import("../init/gemini.ts")).gemini,
    },
  ],
]);

/** What a plain `rtk init` sets up. */
export const DEFAULT_AGENTS: readonly string[] = ["claude", "gemini"];
