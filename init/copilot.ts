import { join } from "node:path";
import { COPILOT_TOOLS, copilotFolder } from "../protocols/copilot.ts";
import { USUAL_MILESTONES } from "../protocols/milestone.ts";
import { listFiles } from "../src/system/fs.ts";
import { hookLine, powerShellLine, usesPowerShell } from "./core/hook-line.ts";
import { type Installer, type InstallTarget, PROBE } from "./core/installer.ts";
import { switchedOffBy } from "./core/lookup.ts";
import { settingsFile } from "./core/settings-file.ts";
import { INSTRUCTIONS, ownFile } from "./core/text-files.ts";
import { milestoneEntries, toolEntries } from "./core/tool-entries.ts";

const LINE = { agent: "copilot", onWindows: "powershell" } as const;
/** A project's file holds a line for each shell. */
const command = (target: InstallTarget): string => hookLine(target.project ? { agent: "copilot" } : LINE, target);

export const copilot: Installer = {
  title: "GitHub Copilot CLI",
  usedIfExists: copilotFolder,
  files(target) {
    const folder = target.project ? join(target.project, ".github") : copilotFolder(target.env);
    const hooks = settingsFile({
      path: join(folder, "hooks", "rtk.json"),
      dialect: { comments: false, byteOrderMark: false },
      agent: "copilot",
      command: command(target),
      events: [
        ...toolEntries(COPILOT_TOOLS, { before: "preToolUse", after: ["postToolUse"] }),
        ...milestoneEntries(USUAL_MILESTONES),
        ...(target.events ?? []),
      ],
      flat: { commandKey: usesPowerShell(target) ? "powershell" : "bash" },
      fields: { type: "command", powershell: target.project && powerShellLine(LINE, target) },
      version: 1,
    });
    const instructions = ownFile(join(folder, "instructions", "rtk.instructions.md"), "instructions", INSTRUCTIONS);
    return target.hookOnly ? [hooks] : [hooks, instructions];
  },
  probe: { command, payload: { toolName: "bash", toolArgs: { command: PROBE.command } }, expected: PROBE.expected },
  limit: '"rtk recall" needs your approval, as Copilot has no rule that allows it alone.',
  // In the user's own settings, Copilot 1.0.102 ignores this key.
  switchedOff({ projects }) {
    const paths = projects.flatMap((project) =>
      ["settings.json", "settings.local.json"].map((name) => join(project, ".github", "copilot", name)),
    );
    return switchedOffBy(paths, ["disableAllHooks"], true);
  },
  otherHookFiles: ({ projects, env }) =>
    [undefined, ...projects].flatMap((project) => {
      const folder = project ? join(project, ".github") : copilotFolder(env);
      return listFiles(join(folder, "hooks"), "*.json").map((path) => ({ path, project }));
    }),
};
