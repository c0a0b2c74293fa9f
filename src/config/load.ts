import { join } from "node:path";
import { configFolder } from "../system/folders.ts";
import { readText } from "../system/read-text.ts";
import { type Config, DEFAULT_CONFIG } from "./config.ts";

/** The settings in force in a folder. Throws if a config file is broken; the command then runs as typed. */
export async function loadConfig(_cwd: string): Promise<Config> {
  const text = await readText(join(configFolder(), "config.toml"));
  if (text === undefined) return DEFAULT_CONFIG;
  return (await import("./schema.ts")).applyConfigText(DEFAULT_CONFIG, text);
}
