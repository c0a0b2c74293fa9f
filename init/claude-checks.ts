import { dirname, join, resolve } from "node:path";
import { claudeFolder, MANAGED_FOLDER } from "../protocols/claude-settings.ts";
import { splitRule, stringsIn } from "../protocols/rule-text.ts";
import { dataFolder, homeFolder, isWithin } from "../src/system/folders.ts";
import { matchesWildcards } from "../src/system/wildcards.ts";
import type { AgentContext, HookFile, SetUpFault } from "./core/installer.ts";
import { switchedOffBy, switchedOffByVariable, valueIn } from "./core/lookup.ts";
import { realPath } from "./core/plan.ts";

const MANAGED = join(MANAGED_FOLDER, "managed-settings.json");

/** A later file outranks an earlier one. */
const settingsPaths = ({ projects, env }: AgentContext): string[] => [
  join(claudeFolder(env), "settings.json"),
  ...projects.flatMap((folder) =>
    ["settings.json", "settings.local.json"].map((name) => join(folder, ".claude", name)),
  ),
  MANAGED,
];

export function otherHookFiles(here: AgentContext): HookFile[] {
  const local = here.projects.map((project) => ({ path: join(project, ".claude", "settings.local.json"), project }));
  return [...local, { path: MANAGED }, ...plugins(here)];
}

function plugins(here: AgentContext): HookFile[] {
  const installed = valueIn(join(claudeFolder(here.env), "plugins", "installed_plugins.json"), ["plugins"]);
  return Object.entries(Object(installed)).flatMap(([id, installs]) => {
    const enabled = settingsPaths(here).map((path) => valueIn(path, ["enabledPlugins", id]));
    const root = Object([installs].flat()[0]).installPath;
    if (!enabled.findLast((value) => value !== undefined) || typeof root !== "string") return [];
    return { path: join(root, "hooks", "hooks.json"), variables: { CLAUDE_PLUGIN_ROOT: root } };
  });
}

export function switchedOff(here: AgentContext): SetUpFault[] {
  const paths = settingsPaths(here);
  const isManaged = JSON.stringify(valueIn(MANAGED, ["hooks"]) ?? {}).includes(" hook claude");
  return [
    ...switchedOffBy(paths, ["disableAllHooks"], true),
    ...switchedOffBy(paths, ["env", "RTK_HOOK_ENABLED"], "0"),
    ...switchedOffBy(paths, ["env", "RTK_DISABLED"], "1", "compaction"),
    ...switchedOffByVariable("CLAUDE_CODE_SIMPLE", here.env),
    ...switchedOffBy(isManaged ? [] : [MANAGED], ["allowManagedHooksOnly"], true),
    ...hiddenBySandbox(paths, here),
  ];
}

/** Hooks run outside the sandbox, so the guard and backups still work. What the shell would start does not. */
function hiddenBySandbox(paths: readonly string[], { binaries = [] }: AgentContext): SetUpFault[] {
  if (paths.map((path) => valueIn(path, ["sandbox", "enabled"])).findLast((value) => value !== undefined) !== true)
    return [];
  const listed = (key: string): string[] =>
    paths.flatMap((path) =>
      stringsIn(valueIn(path, ["sandbox", "filesystem", key])).map((entry) => placeOf(entry, path)),
    );
  // A rule that denies reading counts in the sandbox too. There, one slash starts at the settings' folder.
  const ruled = paths.flatMap((path) =>
    stringsIn(valueIn(path, ["permissions", "deny"]))
      .map(splitRule)
      .flatMap(({ tool, pattern }) => (tool === "Read" ? placeOf(pattern.replace(/^\/(?!\/)/, ""), path) : [])),
  );
  const [denied, allowed] = [[...listed("denyRead"), ...ruled], listed("allowRead")];
  const covers = (file: string) => (place: string) => isWithin(file, place) || matchesWildcards(place, file);
  const hidden = [...new Set(binaries.flatMap((binary) => [binary, realPath(binary)]))].filter(
    (file) => denied.some(covers(file)) && !allowed.some(covers(file)),
  );
  if (hidden.length === 0) return [];
  const problem = `its sandbox hides ${hidden[0]}, so nothing is compacted, and the model cannot run rtk.`;
  const needed = [...hidden, dataFolder()].map((path) => JSON.stringify(path)).join(", ");
  return [{ problem, fix: `Add ${needed} to "sandbox.filesystem.allowRead".` }];
}

/** A relative path starts at the project, or in the user's settings at their folder. */
function placeOf(entry: string, settings: string): string {
  const folder = dirname(settings);
  const base = folder === claudeFolder(process.env) ? folder : dirname(folder);
  return resolve(base, entry.replace(/^~(?=\/|$)/, homeFolder));
}
