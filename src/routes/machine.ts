import type { HookContext } from "../../protocols/protocol.ts";
import type { Machine } from "../policy/guard/machine.ts";
import { builtInsAreOn } from "../policy/guard/match.ts";
import { homeFolder } from "../system/folders.ts";
import { readdirSync } from "../system/fs.ts";
import { isTooWide, projectRoot, temporaryFolders } from "../system/project.ts";
import { undoCovers } from "../undo/coverage.ts";
import { readSourcedFile } from "./sourced-file.ts";

const MAX_SCRIPT_BYTES = 256 << 10;

/** What the guard may know of this machine. It reads, and runs nothing. */
export function machineOf({ cwd, config }: HookContext): Machine {
  const project = projectRoot(cwd);
  return {
    disk: { read: (path) => readSourcedFile(path, MAX_SCRIPT_BYTES), list: namesIn },
    project: isTooWide(project) ? undefined : project,
    home: homeFolder(),
    temporaryFolders: temporaryFolders(),
    // The switch of the built-in rules turns undo off too.
    undoCovers: (path) => builtInsAreOn(process.env) && undoCovers(path, cwd, config),
  };
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
