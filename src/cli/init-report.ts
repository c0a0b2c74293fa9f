import { createTwoFilesPatch } from "diff";
import type { Installer, InstallTarget, ManagedFile } from "../../init/core/installer.ts";
import { type FileEdit, readContent } from "../../init/core/plan.ts";
import { isSetUp, stateOf } from "../../init/core/status.ts";
import { DEFAULT_AGENTS, installerOf } from "../../init/installers.ts";
import { AGENTS } from "../../protocols/agents.ts";
import { existsSync } from "../system/fs.ts";

export function show(installers: readonly Installer[], target: InstallTarget): void {
  for (const installer of installers) {
    console.log(installer.title);
    for (const file of installer.files(target)) console.log(`  ${file.role.padEnd(14)}${file.path}: ${stateOf(file)}`);
    if (isSetUp(installer, target)) for (const note of notesOf(installer, target)) console.log(`  ${note}`);
  }
}

export function printManual(files: readonly ManagedFile[]): void {
  console.log(files.map((file) => `Add to ${file.path}:\n\n${file.manual}`).join("\n"));
}

export function printDiff(changes: readonly FileEdit[]): void {
  const patches = changes
    .filter(({ before, after }) => before !== after)
    .map(({ path, before, after }) => {
      const [from, to] = [before, after].map((content) => (content === undefined ? "/dev/null" : path));
      return createTwoFilesPatch(from ?? path, to ?? path, before ?? "", after ?? "").replace(
        /^(Index: .*\n)?=+\n/,
        "",
      );
    });
  console.log(patches.join("") || "Nothing would change.");
}

export function notesOf(installer: Installer, target: InstallTarget): string[] {
  const todo = installer.todo?.(target).map(({ problem, fix }) => `${problem} ${fix}`) ?? [];
  return [installer.limit ?? [], todo].flat().map((note) => `${installer.title}: ${note}`);
}

/** A line for each agent that a plain `rtk init` leaves out, but that the user may want it to act on. */
export async function otherAgents(target: InstallTarget, uninstall: boolean): Promise<string[]> {
  const lines: string[] = [];
  for (const [name, agent] of AGENTS) {
    if (DEFAULT_AGENTS.includes(name)) continue;
    const [installer, { capabilities }] = await Promise.all([installerOf(name), agent.protocol()]);
    const command = `rtk init --agent ${name}${target.project ? " --project" : ""}`;
    const found = Bun.which(capabilities.program) !== null || existsSync(installer.usedIfExists?.(target.env) ?? "");
    const setUp = isSetUp(installer, target);
    if (uninstall && setUp) lines.push(`It is still in ${installer.title}. To remove it: ${command} --uninstall`);
    if (!uninstall && found && !setUp) lines.push(`Also found ${installer.title}. To set it up: ${command}`);
  }
  return lines;
}

/** A line for each hook of the user's own that calls rtk. */
export function ownHooksOf(installer: Installer, target: InstallTarget): string[] {
  const [file] = installer.files(target);
  if (!file?.hooks) return [];
  try {
    const hooks = file.hooks.read(readContent(file.path) ?? "{}").filter(({ usersOwn }) => usersOwn);
    const advice = isSetUp(installer, target) ? "Take that call out, or rtk runs twice" : "It was left as it is";
    return [...new Set(hooks.map(({ command }) => `Your own hook in ${file.path} calls rtk. ${advice}: ${command}`))];
  } catch {
    // An uninstall also works on a file that the agent rejects.
    return [];
  }
}
