import { join } from "node:path";
import { geminiFolder, SYSTEM_FOLDER } from "../protocols/gemini-settings.ts";
import { stringsIn } from "../protocols/rule-text.ts";
import { ancestors } from "../src/system/folders.ts";
import { listFiles } from "../src/system/fs.ts";
import { matchesWildcards } from "../src/system/wildcards.ts";
import type { AgentContext, HookFile, SetUpFault } from "./core/installer.ts";
import { switchedOffBy, valueIn } from "./core/lookup.ts";

const systemSettings = ({ env }: AgentContext): string =>
  env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(SYSTEM_FOLDER, "settings.json");

export const otherHookFiles = (here: AgentContext): HookFile[] => [{ path: systemSettings(here) }, ...extensions(here)];

function extensions({ projects, env }: AgentContext): HookFile[] {
  const home = join(geminiFolder(env), "extensions");
  return listFiles(home, "*", { folders: true }).flatMap((folder) => {
    const install = Object(valueIn(join(folder, ".gemini-extension-install.json"), []));
    const root = install.type === "link" ? String(install.source) : folder;
    const name = valueIn(join(root, "gemini-extension.json"), ["name"]);
    // The last pattern that matches the folder decides, and `!` disables.
    const overrides = stringsIn(valueIn(join(home, "extension-enablement.json"), [String(name), "overrides"]));
    const decisive = overrides.findLast((rule) => matchesWildcards(rule.replace(/^!/, ""), `${projects.at(-1)}/`));
    if (name === undefined || decisive?.startsWith("!")) return [];
    return { path: join(root, "hooks", "hooks.json"), variables: { extensionPath: root } };
  });
}

export function switchedOff(here: AgentContext): SetUpFault[] {
  const folders = [geminiFolder(here.env), ...here.projects.map((project) => join(project, ".gemini"))];
  const paths = [...new Set([...folders.map((folder) => join(folder, "settings.json")), systemSettings(here)])];
  const listing = paths.filter((path) =>
    stringsIn(valueIn(path, ["hooksConfig", "disabled"])).some(
      (hook) => hook === "rtk" || hook.includes(" hook gemini"),
    ),
  );
  return [
    ...switchedOffBy(paths, ["hooksConfig", "enabled"], false),
    ...listing.map((path) => ({
      problem: `the hook is switched off by "hooksConfig.disabled" in ${path}.`,
      fix: "Take it off that list.",
    })),
    ...inContainer(paths, here),
    ...distrusted(here),
  ];
}

/** The variable outranks the settings. `true` means a container, except on macOS. */
function inContainer(paths: readonly string[], { env }: AgentContext): SetUpFault[] {
  const path = paths.findLast((file) => valueIn(file, ["tools", "sandbox"]) !== undefined);
  const setting = env.GEMINI_SANDBOX || (path && valueIn(path, ["tools", "sandbox"]));
  const { enabled, command } = Object(setting);
  const kind = String(typeof setting === "object" ? enabled && (command ?? true) : setting).toLowerCase();
  const isContainer =
    /^(docker|podman|runsc|lxc)$/.test(kind) || (/^(1|true)$/.test(kind) && process.platform !== "darwin");
  if (!isContainer) return [];
  const source = env.GEMINI_SANDBOX ? "GEMINI_SANDBOX" : `"tools.sandbox" in ${path}`;
  const problem = `${source} runs it in a container, which has no rtk.`;
  return [{ problem, fix: 'Use "security.toolSandboxing" instead: hooks run outside that sandbox.' }];
}

function distrusted({ projects, env }: AgentContext): SetUpFault[] {
  const path = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiFolder(env), "trustedFolders.json");
  const levels = ancestors(projects.at(-1) ?? "/").map((folder) => valueIn(path, [folder]));
  const checksTrust =
    valueIn(join(geminiFolder(env), "settings.json"), ["security", "folderTrust", "enabled"]) !== false;
  if (levels.find(Boolean) !== "DO_NOT_TRUST" || !checksTrust || env.GEMINI_CLI_TRUST_WORKSPACE === "true") return [];
  return [
    { problem: `it runs no hooks in this folder, which ${path} distrusts.`, fix: "Trust it under /permissions." },
  ];
}
