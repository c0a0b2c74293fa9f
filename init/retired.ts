import { join } from "node:path";
import { homeFolder } from "../src/system/folders.ts";
import { hookLine } from "./core/hook-line.ts";
import type { Installer, InstallTarget } from "./core/installer.ts";
import { markedBlock } from "./core/marked-block.ts";
import { settingsFile } from "./core/settings-file.ts";
import { hasPartsLeft } from "./core/status.ts";
import { ownFile, typedInstructions } from "./core/text-files.ts";

const windsurf: Installer = {
  title: "Windsurf",
  files(target) {
    const folder = target.project ? join(target.project, ".windsurf") : join(homeFolder(), ".codeium", "windsurf");
    const hooks = settingsFile({
      path: join(folder, "hooks.json"),
      dialect: { comments: false, byteOrderMark: true },
      agent: "windsurf",
      command: hookLine({ agent: "windsurf" }, target),
      events: [{ name: "pre_run_command" }],
      flat: { commandKey: "command" },
    });
    const text = typedInstructions(target);
    const instructions = target.project
      ? ownFile(join(folder, "rules", "rtk.md"), "instructions", `---\ntrigger: always_on\n---\n${text}`)
      : markedBlock(join(folder, "memories", "global_rules.md"), text);
    return [hooks, instructions];
  },
};

/** Agents that an earlier rtk could set up. Their files are known only so that rtk can take its part out. */
export const RETIRED = new Map([["windsurf", windsurf]]);

export const retiredIn = (target: InstallTarget): Map<string, Installer> =>
  new Map([...RETIRED].filter(([, installer]) => hasPartsLeft(installer, target)));
