import { join } from "node:path";
import { claudeFolder, MANAGED_FOLDER } from "../protocols/claude-settings.ts";
import type { Fault, HookFile, Surroundings } from "./core/installer.ts";
import { switchedOffBy, valueIn } from "./core/lookup.ts";

const MANAGED = join(MANAGED_FOLDER, "managed-settings.json");

/** A later file outranks an earlier one. */
const settingsPaths = ({ projects, env }: Surroundings): string[] => [
  join(claudeFolder(env), "settings.json"),
  ...projects.flatMap((folder) =>
    ["settings.json", "settings.local.json"].map((name) => join(folder, ".claude", name)),
  ),
  MANAGED,
];

export function otherHookFiles(here: Surroundings): HookFile[] {
  const local = here.projects.map((project) => ({ path: join(project, ".claude", "settings.local.json"), project }));
  return [...local, { path: MANAGED }, ...plugins(here)];
}

function plugins(here: Surroundings): HookFile[] {
  const installed = valueIn(join(claudeFolder(here.env), "plugins", "installed_plugins.json"), ["plugins"]);
  return Object.entries(Object(installed)).flatMap(([id, installs]) => {
    const enabled = settingsPaths(here).map((path) => valueIn(path, ["enabledPlugins", id]));
    const root = Object([installs].flat()[0]).installPath;
    if (!enabled.findLast((value) => value !== undefined) || typeof root !== "string") return [];
    return { path: join(root, "hooks", "hooks.json"), variables: { CLAUDE_PLUGIN_ROOT: root } };
  });
}

export function switchedOff(here: Surroundings): Fault[] {
  const paths = settingsPaths(here);
  const isManaged = JSON.stringify(valueIn(MANAGED, ["hooks"]) ?? {}).includes(" hook claude");
  return [
    ...switchedOffBy(paths, ["disableAllHooks"], true),
    ...switchedOffBy(paths, ["env", "RTK_HOOK_ENABLED"], "0"),
    ...switchedOffBy(isManaged ? [] : [MANAGED], ["allowManagedHooksOnly"], true),
  ];
}
