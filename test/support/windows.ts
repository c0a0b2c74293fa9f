import { installerOf } from "../../init/installers.ts";

/** The commands that `rtk init` registers for an agent, as if it ran on Windows, each once. */
export async function windowsCommands(agent, target) {
  const [file] = (await installerOf(agent)).files({ env: {}, hookOnly: true, windows: true, ...target });
  const text = file.install(undefined);
  return { file, text, commands: [...new Set(file.hooks.read(text).map(({ command }) => command))] };
}
