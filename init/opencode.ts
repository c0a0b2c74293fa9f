import { join } from "node:path";
import type { Environment } from "../protocols/protocol.ts";
import { homeFolder } from "../src/system/folders.ts";
import { hookLine } from "./core/hook-line.ts";
import { type Installer, type InstallTarget, PROBE } from "./core/installer.ts";
import { switchedOffByVariable } from "./core/lookup.ts";
import { INSTRUCTIONS, ownFile } from "./core/text-files.ts";
import { refusedPlugins } from "./opencode-checks.ts";
import { hooksInPlugin, PLUGIN_HEADER, pluginSource } from "./opencode-plugin/text.ts";

const command = (target: InstallTarget): string => hookLine({ agent: "opencode" }, target);
const userFolder = (env: Environment): string => join(env.XDG_CONFIG_HOME || join(homeFolder(), ".config"), "opencode");
const folderOf = (project: string | undefined, env: Environment): string =>
  project ? join(project, ".opencode") : userFolder(env);
const PLUGIN = "plugins/rtk.ts";

/** The plugin adds RTK.md to opencode's instructions. A new AGENTS.md would make opencode drop the user's CLAUDE.md. */
export const opencode: Installer = {
  title: "opencode",
  usedIfExists: userFolder,
  files(target) {
    const folder = folderOf(target.project, target.env);
    const plugin = ownFile(join(folder, PLUGIN), "plugin", pluginSource(target), PLUGIN_HEADER);
    const hooks = { wanted: [], read: hooksInPlugin };
    return [
      { ...plugin, hooks },
      ...(target.hookOnly ? [] : [ownFile(join(folder, "RTK.md"), "instructions", INSTRUCTIONS)]),
    ];
  },
  probe: {
    command,
    payload: { input: { tool: "bash" }, output: { args: { command: PROBE.command } } },
    expected: PROBE.expected,
  },
  switchedOff(here) {
    const plugins = [undefined, ...here.projects].map((project) => join(folderOf(project, here.env), PLUGIN));
    return [...refusedPlugins(plugins, here), ...switchedOffByVariable("OPENCODE_PURE", here.env)];
  },
};
