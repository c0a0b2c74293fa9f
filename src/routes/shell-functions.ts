import { isOn } from "../config/config.ts";
import { loadConfig } from "../config/load.ts";
import { namesToWrap } from "../policy/shell-functions.ts";
import { logError } from "../store/error-log.ts";
import { rtkWords } from "../system/self.ts";
import { functionDefinitions } from "./shell-template.ts";

/** `rtk shell-functions LINE`: prints the functions for one run of the agent's shell, or nothing if anything fails. */
export async function printShellFunctions(shellLine: string): Promise<void> {
  try {
    const config = await loadConfig(process.cwd());
    if (config.fault) return;
    const off = config.route === "rewrite" || isOn(process.env.RTK_DISABLED);
    const names = off ? [] : namesToWrap(shellLine, config, (name) => Bun.which(name) !== null);
    const rtk = rtkWords();
    console.log(functionDefinitions(names, rtk));
  } catch (error) {
    // The command then runs as typed.
    logError("defining shell functions", error);
  }
}
