import { join } from "node:path";
import { DEVIN_TOOLS, devinFolder } from "../protocols/devin.ts";
import { USUAL_MILESTONES } from "../protocols/milestone.ts";
import { hookLine } from "./core/hook-line.ts";
import { type Installer, type InstallTarget, PROBE } from "./core/installer.ts";
import { markedBlock } from "./core/marked-block.ts";
import { settingsFile } from "./core/settings-file.ts";
import { INSTRUCTIONS } from "./core/text-files.ts";
import { entriesForEveryTool, milestoneEntries } from "./core/tool-entries.ts";

const command = (target: InstallTarget): string => hookLine({ agent: "devin" }, target);

export const devin: Installer = {
  title: "Devin",
  usedIfExists: devinFolder,
  files(target) {
    const { project, env } = target;
    const hooks = settingsFile({
      path: project ? join(project, ".devin", "hooks.v1.json") : join(devinFolder(env), "config.json"),
      dialect: { comments: true, byteOrderMark: true },
      agent: "devin",
      command: command(target),
      events: [
        ...entriesForEveryTool(DEVIN_TOOLS, { before: "PreToolUse", after: ["PostToolUse"] }),
        ...milestoneEntries(USUAL_MILESTONES),
      ],
      eventsAt: project ? [] : ["hooks"],
    });
    const instructions = markedBlock(join(project ?? devinFolder(env), "AGENTS.md"), INSTRUCTIONS);
    return target.hookOnly ? [hooks] : [hooks, instructions];
  },
  probe: {
    command,
    payload: { hook_event_name: "PreToolUse", tool_name: "exec", tool_input: { command: PROBE.command } },
    expected: PROBE.expected,
  },
  limit: "rtk follows its documented hook format, and has never been run in it.",
  otherHookFiles: ({ projects }) =>
    projects.flatMap((project) =>
      ["config.json", "config.local.json"].map((name) => ({ path: join(project, ".devin", name), project })),
    ),
};
