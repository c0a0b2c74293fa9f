import type { Bytes } from "../../system/byte-paths.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import type { ContentWriter } from "../content.ts";
import type { RepositoryState } from "../history-format.ts";

/** What the migration must ask of the undo engine, which the store may not import. Version 1 did not record it. */
export interface Engine {
  projectOf(folder: Bytes): DiskPath;
  /** Those of these paths in a project that git ignores. */
  ignoredAmong(root: DiskPath, paths: readonly DiskPath[]): Set<DiskPath>;
  /** The git folder with the config and the objects, and the name under which a history keeps those. */
  sharedPartOf(workTree: DiskPath): { commonDir: DiskPath; keptObjects: string } | undefined;
  /** The repository at a project's top as it is now, and the identity of its git folder. */
  repositoryNow(
    root: DiskPath,
    writer: ContentWriter,
  ): { state: RepositoryState; identity: string | undefined } | undefined;
  /** For a name in a git folder. */
  isOperationFile(name: Bytes): boolean;
}
