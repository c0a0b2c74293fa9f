import { join } from "node:path";
import { geminiFolder, SYSTEM_FOLDER } from "../protocols/gemini-settings.ts";
import { stringsIn } from "../protocols/rule-text.ts";
import { listFiles } from "../src/system/fs.ts";
import { matchesWildcards } from "../src/system/wildcards.ts";
import type { Fault, HookFile, Surroundings } from "./core/installer.ts";
import { switchedOffBy, valueIn } from "./core/lookup.ts";

const systemSettings = ({ env }: Surroundings): string =>
  env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(SYSTEM_FOLDER, "settings.json");

export const otherHookFiles = (here: Surroundings): HookFile[] => [{ path: systemSettings(here) }, ...extensions(here)];

function extensions({ projects, env }: Surroundings): HookFile[] {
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

export function switchedOff(here: Surroundings): Fault[] {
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
  ];
}
