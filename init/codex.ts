import { join } from "node:path";
import { parse } from "smol-toml";
import { CODEX_TOOLS } from "../protocols/codex.ts";
import { codexFolder } from "../protocols/codex-settings.ts";
import { USUAL_MILESTONES } from "../protocols/milestone.ts";
import { messageOf } from "../src/system/errors.ts";
import { existsSync, readFileSync } from "../src/system/fs.ts";
import { codexTrust } from "./codex-trust.ts";
import { hookLine } from "./core/hook-line.ts";
import { type HookEntry, type Installer, type InstallTarget, type ManagedFile, PROBE } from "./core/installer.ts";
import { markedBlock } from "./core/marked-block.ts";
import { readContent, realPath } from "./core/plan.ts";
import { settingsFile } from "./core/settings-file.ts";
import { INSTRUCTIONS } from "./core/text-files.ts";
import { milestoneEntries, UNKNOWN_TOOL } from "./core/tool-entries.ts";

const command = (target: InstallTarget): string => hookLine({ agent: "codex", onWindows: "powershell" }, target);
const hooksPath = ({ project, env }: InstallTarget): string =>
  join(project ? join(project, ".codex") : codexFolder(env), "hooks.json");

const { shells, writers } = CODEX_TOOLS;
const entry = (name: string, tools: readonly string[]): HookEntry => ({ name, matcher: tools.join("|"), tools });
/** Codex's patterns cannot look ahead. This leaves out `Bash`, `apply_patch` and its aliases `Edit` and `Write`. */
const OTHER_TOOLS = "^([b-z]|a[^p]|ap[^p])";
/** Codex ties its trust to an entry's text and place, so entries are only added, and never widened. */
const TOOL_ENTRIES: HookEntry[] = [
  entry("PreToolUse", shells),
  entry("PreToolUse", writers),
  entry("PostToolUse", [...shells, ...writers]),
  ...["PreToolUse", "PostToolUse"].map((name) => ({ name, matcher: OTHER_TOOLS, tools: [UNKNOWN_TOOL] })),
];

const ACCEPT = 'Start codex and accept it under "Hooks need review", or in /hooks.';
const TRUST_ADVICE = {
  absent: [],
  trusted: [],
  untrusted: [{ problem: "it skips rtk's hook, silently, until you trust it.", fix: ACCEPT }],
  changed: [{ problem: "rtk's hook has changed since you trusted it, so it is skipped.", fix: ACCEPT }],
  disabled: [{ problem: "rtk's hook is switched off.", fix: "Switch it on in codex, under /hooks." }],
};

/** Nothing is pre-approved: `rtk recall` needs no prompt in the sandbox, and an allow rule would take it out of there. */
export const codex: Installer = {
  title: "Codex CLI",
  usedIfExists: codexFolder,
  files(target) {
    const hooks = settingsFile({
      path: hooksPath(target),
      dialect: { comments: false, byteOrderMark: false },
      agent: "codex",
      command: command(target),
      events: [...TOOL_ENTRIES, ...milestoneEntries(USUAL_MILESTONES), ...(target.events ?? [])],
    });
    return [hooks, ...(target.hookOnly ? [] : instructions(target.project ?? codexFolder(target.env)))];
  },
  probe: {
    command,
    payload: { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: PROBE.command } },
    expected: PROBE.expected,
  },
  todo(target) {
    const [hooks, config] = [hooksPath(target), join(codexFolder(target.env), "config.toml")];
    try {
      const paths = [hooks, join(realPath(join(hooks, "..")), "hooks.json")];
      return TRUST_ADVICE[codexTrust(paths, readContent(hooks), readContent(config))];
    } catch (error) {
      const problem = `rtk cannot tell from ${config} whether its hook is trusted: ${messageOf(error).split("\n")[0]}`;
      return [{ problem, fix: "Correct that file." }];
    }
  },
  switchedOff({ env }) {
    const path = join(codexFolder(env), "config.toml");
    const problem = `hooks are switched off by "hooks = false" under [features] in ${path}.`;
    return hooksAreOff(path) ? [{ problem, fix: "Remove that setting." }] : [];
  },
};

function hooksAreOff(config: string): boolean {
  try {
    return Object(parse(readContent(config)?.replace(/^\uFEFF/, "") ?? "").features).hooks === false;
  } catch {
    // `todo` reports a file that does not parse.
    return false;
  }
}

/** Where there is an override file, Codex reads it in place of AGENTS.md. An empty one is skipped, and must stay so. */
function instructions(folder: string): ManagedFile[] {
  const override = join(folder, "AGENTS.override.md");
  const overridden = existsSync(override) && readFileSync(override, "utf8").trim() !== "";
  return [join(folder, "AGENTS.md"), ...(overridden ? [override] : [])].map((path) => markedBlock(path, INSTRUCTIONS));
}
