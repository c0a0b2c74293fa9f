import { AGENTS } from "../protocols/agents.ts";
import type { Installer, InstallTarget } from "./core/installer.ts";
import { realPath } from "./core/plan.ts";
import { readReceipt } from "./core/receipts.ts";
import { stateOf } from "./core/status.ts";
import { DEFAULT_AGENTS, installerOf } from "./installers.ts";

/** The other agents whose hooks a plain `rtk init` brings up to date. Each keeps the options that it was set up with. */
export async function outdatedInstallers(target: InstallTarget): Promise<Installer[]> {
  const others = [...AGENTS.keys()].filter((name) => !DEFAULT_AGENTS.includes(name));
  const installers = await Promise.all(others.map((name) => installerOf(name)));
  return installers.flatMap((installer) => {
    const asBefore = { ...target, features: {}, hookOnly: !hasInstructions(installer, target) };
    const files = installer.files(asBefore);
    const isOutdated = files[0] && stateOf(files[0]) === "out of date";
    return isOutdated ? { ...installer, files: () => files, lacks: undefined } : [];
  });
}

function hasInstructions(installer: Installer, target: InstallTarget): boolean {
  const files = installer.files({ ...target, features: {}, hookOnly: false });
  return files.some(({ role, path }) => role === "instructions" && readReceipt(realPath(path)));
}
