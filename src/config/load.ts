import { messageOf, UserError } from "../system/errors.ts";
import { configFolder } from "../system/folders.ts";
import { type Config, DEFAULT_CONFIG, isOn } from "./config.ts";
import { readConfigFolder } from "./files.ts";
import { trustedFiles } from "./trust.ts";

/**
 * The settings in force in a folder. It never throws: a value with a fault is left out, and `fault` names the first.
 * While there is one, commands run as typed and the features rest, but the guard and undo stay on.
 */
export async function loadConfig(cwd: string): Promise<Config> {
  try {
    const files = [...readConfigFolder(configFolder(), "user"), ...trustedFiles(cwd)];
    return files.length === 0 ? DEFAULT_CONFIG : (await import("./apply.ts")).configFrom(files);
  } catch (error) {
    return { ...DEFAULT_CONFIG, fault: messageOf(error) };
  }
}

/** For what cannot go on without the user's real settings. */
export function withoutFault(config: Config): Config {
  if (config.fault) throw new UserError(config.fault);
  return config;
}

export const compactionIsOff = (config: Config): boolean => !!config.fault || isOn(process.env.RTK_DISABLED);
