import { join } from "node:path";
import { homeFolder } from "../src/system/folders.ts";
import { existsSync, readFileSync } from "../src/system/fs.ts";
import { hookLine } from "./core/hook-line.ts";
import { type Installer, type InstallTarget, type ManagedFile, NO_REWRITE, PROBE } from "./core/installer.ts";
import { markedBlock } from "./core/marked-block.ts";
import { settingsFile } from "./core/settings-file.ts";
import { ownFile, typedInstructions } from "./core/text-files.ts";

/** A denial is a status and a text on stderr, so neither can be thrown away to fail open. */
const command = (target: InstallTarget): string =>
  hookLine({ agent: "windsurf", onWindows: "powershell", answersByStatus: true }, target);
const userFolder = (): string => join(homeFolder(), ".codeium", "windsurf");
const globalRules = (): string => join(userFolder(), "memories", "global_rules.md");

const LONGEST_RULES = 6000;

export const windsurf: Installer = {
  title: "Windsurf",
  usedIfExists: userFolder,
  files(target) {
    const hooks = settingsFile({
      path: join(target.project ? join(target.project, ".windsurf") : userFolder(), "hooks.json"),
      dialect: { comments: false, byteOrderMark: true },
      agent: "windsurf",
      command: command(target),
      events: [{ name: "pre_run_command" }],
      flat: { commandKey: "command" },
    });
    return target.hookOnly ? [hooks] : [hooks, instructions(target)];
  },
  probe: {
    command,
    payload: { agent_action_name: "pre_run_command", tool_info: { command_line: PROBE.command } },
    expected: PROBE.denied,
  },
  limit: `${NO_REWRITE} This is for Cascade, which is retired. For its successor: rtk init --agent devin`,
  todo({ project }) {
    const path = globalRules();
    const tooLong = !project && existsSync(path) && readFileSync(path, "utf8").length > LONGEST_RULES;
    return tooLong
      ? [{ problem: `it reads only ${LONGEST_RULES} characters of ${path}.`, fix: "Shorten that file." }]
      : [];
  },
};

function instructions(target: InstallTarget): ManagedFile {
  const { project } = target;
  if (!project) return markedBlock(globalRules(), typedInstructions(target));
  const rule = `---\ntrigger: always_on\n---\n${typedInstructions(target)}`;
  return ownFile(join(project, ".windsurf", "rules", "rtk.md"), "instructions", rule);
}
