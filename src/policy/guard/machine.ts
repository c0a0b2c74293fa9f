import { isKnown, plain, TEMPORARY_PATH } from "../../command/marks.ts";
import { type FileSource, NO_DISK } from "../../command/scripts/files.ts";
import { isWithin } from "../../system/folders.ts";

/** What the guard may know of this machine. The routes supply it, since the policy does no I/O. */
export interface Machine {
  disk: FileSource;
  /** Undefined in a folder such as the home, which is never taken for a project. */
  project: string | undefined;
  home: string | undefined;
  temporaryFolders: readonly string[];
  /** Whether undo could bring back the file at an absolute path. */
  undoCovers(path: string): boolean;
}

export const UNKNOWN_MACHINE: Machine = {
  disk: NO_DISK,
  project: undefined,
  home: undefined,
  temporaryFolders: [],
  undoCovers: () => false,
};

const TEMPORARY = /^(\/private)?\/(tmp|var\/tmp|var\/folders|dev\/shm)\/./;

export const isInProject = (path: string, { project }: Machine): boolean =>
  !!project && isKnown(path) && isWithin(plain(path), project);

/** A project or a home that lies in a temporary folder is somebody's work all the same. */
export function isTemporary(path: string, { project, home, temporaryFolders }: Machine): boolean {
  if (path.startsWith(TEMPORARY_PATH)) return true;
  const holds = (folder: string | undefined): boolean => !!folder && isWithin(plain(path), folder);
  return (TEMPORARY.test(`${path}`) || temporaryFolders.some(holds)) && !holds(project) && !holds(home);
}
