import { join } from "node:path";
import { ancestors, dataFolder } from "../system/folders.ts";
import { readText } from "../system/read-text.ts";
import { type ConfigFile, FILE_NAMES, PROJECT_FOLDER, readConfigFile } from "./files.ts";

/** The hash of each trusted file's text, by its path. */
export type Pins = Record<string, string>;

/**
 * The trusted files of the projects that a folder lies in, outermost first. A file with no pin is not even opened, and
 * one that cannot be read is not the one that was trusted.
 */
export async function trustedFiles(cwd: string): Promise<ConfigFile[]> {
  const pins = await readPins();
  if (Object.keys(pins).length === 0) return [];
  const pinned = projectPaths(await resolved(cwd)).filter((path) => path in pins);
  const files = await Promise.all(pinned.map((path) => readConfigFile(path, "project").catch(() => undefined)));
  return files.filter((file) => file !== undefined).filter((file) => pins[file.path] === hashOf(file));
}

/** Every project file that applies to a folder, trusted or not, outermost first. */
export async function projectFiles(cwd: string): Promise<ConfigFile[]> {
  const files = await Promise.all(projectPaths(cwd).map((path) => readConfigFile(path, "project")));
  return files.filter((file) => file !== undefined);
}

/** Undefined for a file that counts. */
export function whyIgnored(file: ConfigFile, pins: Pins): string | undefined {
  if (file.scope === "user" || pins[file.path] === hashOf(file)) return undefined;
  return `${file.path in pins ? "changed since it was trusted" : "not trusted"}, so ignored until you run rtk trust`;
}

/** Where project files for a folder may be, outermost first. */
export function projectPaths(cwd: string): string[] {
  return ancestors(cwd)
    .reverse()
    .flatMap((folder) => FILE_NAMES.map((name) => join(folder, PROJECT_FOLDER, name)));
}

/** Never in the temporary fallback store, which a sandboxed command could write to. */
export const pinsPath = (): string => join(dataFolder(), "trust-v1.json");

export async function readPins(): Promise<Pins> {
  try {
    return { ...JSON.parse((await readText(pinsPath())) ?? "{}") };
  } catch {
    // A damaged record trusts nothing, and the next `rtk trust` replaces it.
    return {};
  }
}

export const hashOf = ({ text }: ConfigFile): string => Bun.CryptoHasher.hash("sha256", text, "hex");

/** Pins are made under real paths, and an agent may report its folder through a link. */
async function resolved(cwd: string): Promise<string> {
  return cwd === process.cwd() ? cwd : (await import("node:fs/promises")).realpath(cwd).catch(() => cwd);
}
