import { join } from "node:path";
import { UserError } from "../system/errors.ts";
import { readText } from "../system/read-text.ts";
import type { Scope } from "./setting.ts";

export interface ConfigFile {
  path: string;
  scope: Scope;
  text: string;
}

export const PROJECT_FOLDER = ".rtk";
/** Either may hold any key. */
export const FILE_NAMES: readonly string[] = ["config.toml", "filters.toml"];
const MAX_FILE_BYTES = 256 << 10;

/** The config files that a folder has. */
export async function readConfigFolder(folder: string, scope: Scope): Promise<ConfigFile[]> {
  const files = await Promise.all(FILE_NAMES.map((name) => readConfigFile(join(folder, name), scope)));
  return files.filter((file) => file !== undefined);
}

export async function readConfigFile(path: string, scope: Scope): Promise<ConfigFile | undefined> {
  const { size } = Bun.file(path);
  if (size === 0) return undefined;
  if (Number.isFinite(size) && size > MAX_FILE_BYTES) {
    throw new UserError(`${path}: a config file may have at most ${MAX_FILE_BYTES >> 10} KB`);
  }
  const text = await readText(path).catch((error: Error) => {
    throw new UserError(`${path}: ${error.message}`);
  });
  return text === undefined ? undefined : { path, scope, text };
}
