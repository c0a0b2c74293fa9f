import { join } from "node:path";
import { USUAL_MILESTONES } from "../protocols/milestone.ts";
import { QWEN_TOOLS, qwenFolder } from "../protocols/qwen.ts";
import { TOOL_USE } from "../protocols/tool-call.ts";
import { hookLine, usesPowerShell } from "./core/hook-line.ts";
import { type Installer, type InstallTarget, NO_REWRITE, PROBE } from "./core/installer.ts";
import { switchedOffBy, valueIn } from "./core/lookup.ts";
import { markedBlock } from "./core/marked-block.ts";
import { settingsFile } from "./core/settings-file.ts";
import { typedInstructions } from "./core/text-files.ts";
import { milestoneEntries, toolEntries } from "./core/tool-entries.ts";

const TOOL = "run_shell_command";
const command = (target: InstallTarget): string => hookLine({ agent: "qwen", onWindows: "powershell" }, target);

/** Nothing is pre-approved: Qwen would also let `rtk recall $(anything)` and `rtk recall x > file` through. */
export const qwen: Installer = {
  title: "Qwen Code",
  usedIfExists: qwenFolder,
  files(target) {
    const folder = target.project ? join(target.project, ".qwen") : qwenFolder(target.env);
    const settings = settingsFile({
      path: join(folder, "settings.json"),
      dialect: { comments: true, byteOrderMark: true },
      agent: "qwen",
      command: command(target),
      // Otherwise it depends on the terminal which shell runs a hook on Windows.
      fields: usesPowerShell(target) ? { shell: "powershell" } : {},
      events: [...toolEntries(QWEN_TOOLS, TOOL_USE), ...milestoneEntries(USUAL_MILESTONES), ...(target.events ?? [])],
    });
    // Inline, because a project's RTK.md holds the instructions for agents that need no typed `rtk`.
    const instructions = markedBlock(join(target.project ?? folder, "QWEN.md"), typedInstructions(target));
    return target.hookOnly ? [settings] : [settings, instructions];
  },
  probe: {
    command,
    payload: { hook_event_name: "PreToolUse", tool_name: TOOL, tool_input: { command: PROBE.command } },
    expected: PROBE.denied,
  },
  limit: NO_REWRITE,
  switchedOff({ projects, env }) {
    const paths = [qwenFolder(env), ...projects.map((project) => join(project, ".qwen"))].map((folder) =>
      join(folder, "settings.json"),
    );
    const sandboxed = paths.slice(0, 1).filter((path) => valueIn(path, ["tools", "executionSandbox"]));
    return [
      ...switchedOffBy(paths, ["disableAllHooks"], true),
      ...sandboxed.map((path) => ({
        problem: `hooks are switched off by "tools.executionSandbox" in ${path}.`,
        fix: "Choose between that sandbox and rtk.",
      })),
    ];
  },
};
