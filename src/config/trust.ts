import { join } from "node:path";
import { ancestors, dataFolder } from "../system/folders.ts";
import { readText } from "../system/fs.ts";
import { realFolder } from "../system/project.ts";
import { type ConfigFile, FILE_NAMES, PROJECT_FOLDER, readConfigFile } from "./files.ts";

/** The hash of each trusted file's text, by its path. */
export type Pins = Record<string, string>;

/**
 * The trusted files of the projects that a folder lies in, outermost first. A file with no pin is not even opened, and
 * one that cannot be read is not the one that was trusted.
 */
export function trustedFiles(cwd: string): ConfigFile[] {
  const pins = readPins();
  if (Object.keys(pins).length === 0) return [];
  // Pins are made under real paths, and an agent may report its folder through a link.
  const pinned = projectPaths(realFolder(cwd)).filter((path) => path in pins);
  return pinned.flatMap((path) => readPinnedFile(path) ?? []).filter((file) => pins[file.path] === hashOf(file));
}

export function readPinnedFile(path: string): ConfigFile | undefined {
  try {
    return readConfigFile(path, "project");
  } catch {
    return undefined;
  }
}

/** Every project file that applies to a folder, trusted or not, outermost first. */
export const projectFiles = (cwd: string): ConfigFile[] =>
  projectPaths(cwd).flatMap((path) => readConfigFile(path, "project") ?? []);

/** Undefined for a file that counts. */
export function whyIgnored(file: ConfigFile, pins: Pins): string | undefined {
  if (file.owner === "user" || pins[file.path] === hashOf(file)) return undefined;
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

export function readPins(): Pins {
  try {
    return { ...JSON.parse(readText(pinsPath()) ?? "{}") };
  } catch {
    // A damaged record trusts nothing, and the next `rtk trust` replaces it.
    return {};
  }
}

export const hashOf = ({ text }: ConfigFile): string => Bun.CryptoHasher.hash("sha256", text, "hex");
