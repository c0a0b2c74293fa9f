import { join } from "node:path";
import { GEMINI_EVENTS, GEMINI_MILESTONES, GEMINI_TOOLS } from "../protocols/gemini.ts";
import { geminiFolder } from "../protocols/gemini-settings.ts";
import { RESULT_TOOLS } from "../protocols/gemini-tail-call.ts";
import { existsSync, listFiles } from "../src/system/fs.ts";
import { hookLine } from "./core/hook-line.ts";
import { type Installer, type InstallTarget, PROBE } from "./core/installer.ts";
import { settingsFile } from "./core/settings-file.ts";
import { importedInstructions, ownFile, PRE_APPROVED } from "./core/text-files.ts";
import { milestoneEntries, toolEntries } from "./core/tool-entries.ts";
import { otherHookFiles, switchedOff } from "./gemini-checks.ts";

const TOOL = "run_shell_command";
const POLICY_FILE = "policies/rtk.toml";
const command = (target: InstallTarget): string => hookLine({ agent: "gemini", onWindows: "powershell" }, target);

/** A policy file, because an entry in `tools.allowed` would deny every shell command that is not listed. */
const POLICY = `# Written by rtk init. These commands run no other program.
[[rule]]
toolName = "${TOOL}"
commandPrefix = ${JSON.stringify(PRE_APPROVED)}
decision = "allow"
# The lowest, so that any rule of your own outranks it.
priority = 0
`;

export const gemini: Installer = {
  title: "Gemini CLI",
  usedIfExists: geminiFolder,
  files(target) {
    const folder = target.project ? join(target.project, ".gemini") : geminiFolder(target.env);
    const settings = settingsFile({
      path: join(folder, "settings.json"),
      dialect: { comments: true, byteOrderMark: false },
      agent: "gemini",
      command: command(target),
      // Gemini ends each message of a hook with its name, or else with its whole command.
      fields: { name: "rtk" },
      events: [
        ...toolEntries(GEMINI_TOOLS, GEMINI_EVENTS, RESULT_TOOLS),
        ...milestoneEntries(GEMINI_MILESTONES),
        ...(target.events ?? []),
      ],
    });
    const policy = ownFile(join(folder, POLICY_FILE), "pre-approvals", POLICY);
    return [settings, policy, ...(target.hookOnly ? [] : importedInstructions(target.project ?? folder, "GEMINI.md"))];
  },
  probe: {
    command,
    payload: { hook_event_name: "BeforeTool", tool_name: TOOL, tool_input: { command: PROBE.command } },
    expected: PROBE.expected,
  },
  todo({ project, env }) {
    const own = join(geminiFolder(env), POLICY_FILE);
    if (!project || existsSync(own)) return [];
    const problem = "It ignores a project's policies, so rtk recall will need your approval.";
    return [{ problem, fix: `Copy .gemini/${POLICY_FILE} to ${own}.`, minor: true }];
  },
  storedCopies: (env) => listFiles(join(geminiFolder(env), "tmp"), "*/rtk/*.txt"),
  otherHookFiles,
  switchedOff,
};
