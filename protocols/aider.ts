import type { Protocol } from "./protocol.ts";

/** aider has no hooks. `rtk init` puts rtk into the test and lint commands in its settings. */
export const aider: Protocol = {
  capabilities: {
    program: "aider",
    route: "none",
    canRewrite: false,
    canDeny: false,
    instructions: { file: ".aider.rtk.md", loads: "setting" },
    lifecycle: {},
    shownLength: (length) => length,
  },
  parse: () => undefined,
  settingsSources: () => [],
};
