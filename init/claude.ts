import { join } from "node:path";
import { CLAUDE_MILESTONES, CLAUDE_TOOLS, UNDO_COMMAND_FILE } from "../protocols/claude.ts";
import { RESULT_TOOLS } from "../protocols/claude-result.ts";
import { claudeFolder } from "../protocols/claude-settings.ts";
import { TOOL_USE } from "../protocols/tool-call.ts";
import { otherHookFiles, switchedOff } from "./claude-checks.ts";
import { hookLine } from "./core/hook-line.ts";
import { type Installer, type InstallTarget, PROBE } from "./core/installer.ts";
import { settingsFile } from "./core/settings-file.ts";
import { importedInstructions, ownFile, PRE_APPROVED } from "./core/text-files.ts";
import { milestoneEntries, toolEntries } from "./core/tool-entries.ts";

const command = (target: InstallTarget): string => hookLine({ agent: "claude" }, target);

/** Claude refuses a command that has no file. The hook answers first, so the model gets this text only without it. */
const UNDO_PROMPT = `---
description: Take back the last change to your files, at once (rtk undo)
argument-hint: "[ID...] [--prompt] [--file PATH] [--list] [--dry-run]"
disable-model-invocation: true
---
Run \`rtk undo\` once, with these arguments if there are any: $ARGUMENTS
Show me what it printed, and do nothing else. Never pass \`--purge\`.
`;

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
        ...milestoneEntries(CLAUDE_MILESTONES),
        ...(target.events ?? []),
      ],
      lists: [
        {
          path: ["permissions", "allow"],
          values: PRE_APPROVED.map((prefix) => `Bash(${prefix}:*)`),
          earlier: /^Bash\((['"]?\/.*\/)?rtk[\w.-]*['"]? save:\*\)$/,
        },
      ],
    });
    const undo = ownFile(join(folder, UNDO_COMMAND_FILE), "command", UNDO_PROMPT);
    return target.hookOnly
      ? [settings]
      : [settings, ...importedInstructions(target.project ?? folder, "CLAUDE.md"), undo];
  },
  probe: {
    command,
    payload: { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: PROBE.command } },
    expected: PROBE.expected,
  },
  otherHookFiles,
  switchedOff,
};
