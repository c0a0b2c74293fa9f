import { join } from "node:path";
import { CLAUDE_TOOLS } from "../protocols/claude.ts";
import { RESULT_TOOLS } from "../protocols/claude-result.ts";
import { claudeFolder } from "../protocols/claude-settings.ts";
import { TOOL_USE } from "../protocols/tool-call.ts";
import { otherHookFiles, switchedOff } from "./claude-checks.ts";
import { hookLine } from "./core/hook-line.ts";
import { type Installer, type InstallTarget, PROBE } from "./core/installer.ts";
import { settingsFile } from "./core/settings-file.ts";
import { importedInstructions, PRE_APPROVED } from "./core/text-files.ts";
import { toolEntries } from "./core/tool-entries.ts";

const command = (target: InstallTarget): string => hookLine({ agent: "claude" }, target);

export const claude: Installer = {
  title: "Claude Code",
  usedIfExists: claudeFolder,
  files(target) {
    const folder = target.project ? join(target.project, ".claude") : claudeFolder(target.env);
    const settings = settingsFile({
      path: join(folder, "settings.json"),
      dialect: { comments: false, byteOrderMark: true },
      agent: "claude",
      command: command(target),
      events: [
        ...toolEntries(CLAUDE_TOOLS, TOOL_USE, RESULT_TOOLS),
        { name: "SessionStart" },
        ...(target.events ?? []),
      ],
      lists: [
        {
          path: ["permissions", "allow"],
          values: PRE_APPROVED.map((prefix) => `Bash(${prefix}:*)`),
          earlier: /^Bash\(['"]?\/.*\/rtk[\w.-]*['"]? save:\*\)$/,
        },
      ],
    });
    return [settings, ...(target.hookOnly ? [] : importedInstructions(target.project ?? folder, "CLAUDE.md"))];
  },
  probe: {
    command,
    payload: { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: PROBE.command } },
    expected: PROBE.expected,
  },
  otherHookFiles,
  switchedOff,
};
