import { messageOf } from "../../src/system/errors.ts";
import type { Installer, InstallTarget, ManagedFile } from "./installer.ts";
import { readContent, realPath } from "./plan.ts";
import { readReceipt } from "./receipts.ts";

export type FileState = "installed" | "out of date" | "not installed" | `unusable: ${string}`;

/** How a file compares with what `rtk init` would make of it now. */
export function stateOf(file: ManagedFile): FileState {
  try {
    const current = readContent(file.path);
    if (file.install(current) === current) return "installed";
    return current !== undefined && file.remove(current, undefined) !== current ? "out of date" : "not installed";
  } catch (error) {
    return `unusable: ${messageOf(error)}`;
  }
}

/** Whether rtk is in the agent's first file, the one that makes the agent call it. */
export function isSetUp(installer: Installer, target: InstallTarget): boolean {
  const [file] = installer.files(target);
  return file !== undefined && ["installed", "out of date"].includes(stateOf(file));
}

/** Also where the agent rejects that file by now, or the user has taken the hook out and left the rest. */
export function hasPartsLeft(installer: Installer, target: InstallTarget): boolean {
  const [file] = installer.files(target);
  if (!file) return false;
  if (readReceipt(realPath(file.path))) return true;
  try {
    const current = readContent(file.path);
    return current !== undefined && file.remove(current, undefined) !== current;
  } catch {
    return false;
  }
}
