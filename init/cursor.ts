import { join } from "node:path";
import { CURSOR_EVENTS, CURSOR_MILESTONES, CURSOR_TOOLS, cursorFolder } from "../protocols/cursor.ts";
import { lstatSync } from "../src/system/fs.ts";
import { hookLine } from "./core/hook-line.ts";
import { type Installer, type InstallTarget, PROBE } from "./core/installer.ts";
import { settingsFile } from "./core/settings-file.ts";
import { INSTRUCTIONS, ownFile } from "./core/text-files.ts";
import { entriesForEveryTool, milestoneEntries } from "./core/tool-entries.ts";

/** Even with rtk gone the answer is not empty, since that can block every command. */
const command = (target: InstallTarget): string =>
  hookLine({ agent: "cursor", onWindows: "powershell", neverEmpty: true }, target);
const folderOf = ({ project }: InstallTarget): string => (project ? join(project, ".cursor") : cursorFolder());

const RULE = `---\nalwaysApply: true\n---\n${INSTRUCTIONS}`;

export const cursor: Installer = {
  title: "Cursor",
  usedIfExists: cursorFolder,
  files(target) {
    const hooks = settingsFile({
      path: join(folderOf(target), "hooks.json"),
      dialect: { comments: true, byteOrderMark: true },
      agent: "cursor",
      command: command(target),
      events: [...entriesForEveryTool(CURSOR_TOOLS, CURSOR_EVENTS), ...milestoneEntries(CURSOR_MILESTONES)],
      flat: { commandKey: "command" },
      version: 1,
    });
    // A user's rules are kept in Cursor's own interface, not in a file.
    if (target.hookOnly || !target.project) return [hooks];
    return [hooks, ownFile(join(folderOf(target), "rules", "rtk.mdc"), "instructions", RULE)];
  },
  probe: {
    command,
    payload: { hook_event_name: "preToolUse", tool_name: "Shell", tool_input: { command: PROBE.command } },
    expected: PROBE.expected,
  },
  limit: "rtk follows its documented hook format, and has never been run in it.",
  todo(target) {
    const path = join(folderOf(target), "hooks.json");
    const linked = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return linked
      ? [{ problem: `its command-line agent ignores ${path} while that is a link.`, fix: "Make it a plain file." }]
      : [];
  },
};
