import { configFolder } from "../system/folders.ts";
import { type Config, DEFAULT_CONFIG } from "./config.ts";
import { readConfigFolder } from "./files.ts";
import { trustedFiles } from "./trust.ts";

/** The settings in force in a folder. Throws if a config file is broken; the command then runs as typed. */
export async function loadConfig(cwd: string): Promise<Config> {
  const files = (await Promise.all([readConfigFolder(configFolder(), "user"), trustedFiles(cwd)])).flat();
  return files.length === 0 ? DEFAULT_CONFIG : (await import("./apply.ts")).configFrom(files);
}
