import { isOn } from "../config/config.ts";
import { loadConfig } from "../config/load.ts";
import { namesToWrap } from "../engine/shell-functions.ts";
import { rtkWords } from "../system/self.ts";
import { functionDefinitions } from "./shell-template.ts";

/** `rtk shell-functions LINE`: prints the functions for one run of the agent's shell, or nothing if anything fails. */
export async function printShellFunctions(shellLine: string): Promise<void> {
  try {
    const config = await loadConfig(process.cwd());
    const off = config.route === "rewrite" || isOn(process.env.RTK_DISABLED);
    const names = off ? [] : namesToWrap(shellLine, config, (name) => Bun.which(name) !== null);
    console.log(functionDefinitions(names, rtkWords()));
  } catch {
    // The command then runs as typed.
  }
}
