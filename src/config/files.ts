import { join } from "node:path";
import { messageOf, UserError } from "../system/errors.ts";
import { readText } from "../system/fs.ts";
import type { Owner } from "./setting.ts";

export interface ConfigFile {
  path: string;
  owner: Owner;
  text: string;
}

export const PROJECT_FOLDER = ".rtk";
/** Either may hold any key. */
export const FILE_NAMES: readonly string[] = ["config.toml", "filters.toml"];
const MAX_FILE_BYTES = 256 << 10;

/** The config files that a folder has. */
export const readConfigFolder = (folder: string, owner: Owner): ConfigFile[] =>
  FILE_NAMES.flatMap((name) => readConfigFile(join(folder, name), owner) ?? []);

export function readConfigFile(path: string, owner: Owner): ConfigFile | undefined {
  try {
    const text = readText(path, MAX_FILE_BYTES);
    return text === undefined ? undefined : { path, owner, text };
  } catch (error) {
    throw new UserError(`${path}: ${messageOf(error)}`);
  }
}
