import { Option } from "commander";
import { switchFile } from "../../init/core/features.ts";
import type { InstallTarget, ManagedFile } from "../../init/core/installer.ts";
import { type FileEdit, planInstall, planUninstall, realPath } from "../../init/core/plan.ts";
import { readReceipt } from "../../init/core/receipts.ts";
import { GUARD_PACKS, guardPacksFile } from "../../init/guard-packs.ts";
import { installerOf } from "../../init/installers.ts";
import { PACK_NAMES } from "../config/guard.ts";
import { loadConfig } from "../config/load.ts";
import { FEATURES, type FeatureEntry } from "../features/registry.ts";
import { messageOf, UserError } from "../system/errors.ts";
import { existsSync } from "../system/fs.ts";
import { describePacks } from "./guard-packs.ts";

const NAMES = [...FEATURES.keys(), GUARD_PACKS].join(", ");

export const withOption = (): Option =>
  new Option("--with <feature>", `repeatable: ${NAMES}; with --uninstall, remove only that`).argParser(
    (name, names: string[] = []) => {
      if (!FEATURES.has(name) && name !== GUARD_PACKS)
        throw new UserError(`unknown feature "${name}". Choose from: ${NAMES}.`);
      return [...names, name];
    },
  );

/** Takes features out of the installs that have them, and leaves the rest of rtk there. */
export async function planTurnOff(
  features: string[],
  agents: readonly string[],
  target: InstallTarget,
): Promise<FileEdit[]> {
  // A project can only add packs. The user's are on by default, so turning them off takes a setting.
  const planPacks = target.project ? planUninstall : planInstall;
  const changes = features.includes(GUARD_PACKS) ? planPacks([guardPacksFile(target)]) : [];
  for (const agent of agents) {
    const switches = features.map((name) => switchFile(name, agent, target)).filter(({ path }) => existsSync(path));
    if (switches.length === 0) continue;
    const hooks = (await installerOf(agent)).files(target).slice(0, 1);
    changes.push(...planInstall(hooks), ...planUninstall(switches));
  }
  return changes;
}

/** A user with no config file has all packs on already. */
export const packsToTurnOn = (target: InstallTarget): ManagedFile[] =>
  [guardPacksFile(target)].filter(({ path }) => target.features?.[GUARD_PACKS] && (target.project || existsSync(path)));

/** The config file, if it was `rtk init` that set the packs there. */
export const packsFromInit = (target: InstallTarget): ManagedFile[] =>
  [guardPacksFile(target)].filter(({ path }) => readReceipt(realPath(path)));

export async function packsNote({ project, features }: InstallTarget): Promise<string> {
  const { packs } = (await loadConfig(process.cwd())).guard;
  if (project && features?.[GUARD_PACKS] && PACK_NAMES.some((name) => !packs.includes(name)))
    return "The project's config, and the guard packs in it, count once you run: rtk trust";
  return `Guard packs: ${describePacks(packs)}`;
}

/** Ends the processes of features that are now off, or all, and gives a line for each. */
export async function stopFeatures({ all = false } = {}): Promise<string[]> {
  const lines = await Promise.all([...FEATURES].map((feature) => stop(feature, all)));
  return lines.flat();
}

async function stop([name, { load }]: [string, FeatureEntry], all: boolean): Promise<string[]> {
  try {
    return (await (await load()).stop?.(all)) ?? [];
  } catch (error) {
    return [`Note: the ${name} feature's processes, if any, were not stopped: ${messageOf(error)}`];
  }
}
