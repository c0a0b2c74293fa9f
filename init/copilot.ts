import { join } from "node:path";
import { copilotFolder } from "../protocols/copilot.ts";
import { listFiles } from "../src/system/fs.ts";
import { failOpenHook, type Installer, PROBE, type Target } from "./core/installer.ts";
import { settingsFile } from "./core/settings-file.ts";
import { INSTRUCTIONS, ownFile } from "./core/text-files.ts";

const command = ({ rtk }: Target): string => failOpenHook(rtk, "copilot");

export const copilot: Installer = {
  title: "GitHub Copilot CLI",
  trace: copilotFolder,
  files(target) {
    const folder = target.project ? join(target.project, ".github") : copilotFolder(target.env);
    const hooks = settingsFile({
      path: join(folder, "hooks", "rtk.json"),
      dialect: { comments: false, byteOrderMark: false },
      agent: "copilot",
      command: command(target),
      events: [...["preToolUse", "postToolUse"].map((name) => ({ name, matcher: "bash" })), ...(target.events ?? [])],
      flat: { commandKey: "bash", fields: { type: "command" } },
      version: 1,
    });
    const instructions = ownFile(join(folder, "instructions", "rtk.instructions.md"), "instructions", INSTRUCTIONS);
    return target.hookOnly ? [hooks] : [hooks, instructions];
  },
  probe: { command, payload: { toolName: "bash", toolArgs: { command: PROBE.command } }, expected: PROBE.expected },
  limit: '"rtk recall" needs your approval, as Copilot has no rule that allows it alone.',
  otherHookFiles: ({ projects, env }) =>
    [undefined, ...projects].flatMap((project) => {
      const folder = project ? join(project, ".github") : copilotFolder(env);
      return listFiles(join(folder, "hooks"), "*.json").map((path) => ({ path, project }));
    }),
};
