import { join } from "node:path";
import { contentName, hashFile, nameOfHash } from "../../store/content.ts";
import type { RegularFile } from "../../store/step-format.ts";
import { type Bytes, ifReachable } from "../../system/byte-paths.ts";
import { statSync } from "../../system/fs.ts";
import { gitOf } from "../checkpoint/status.ts";
import { storeBlobs } from "../git/objects.ts";
import { projectOf } from "../history.ts";

export type Checked = { source: string; hash: string | undefined } | { problem: string };

/** Gives a function that finds a file's saved content, and makes sure that it is whole. */
export function contentChecker(): (path: Bytes, state: RegularFile, folder: string) => Checked {
  const hashes = new Map<string, string | undefined>();
  const hashOf = (source: string): string | undefined => {
    if (!hashes.has(source))
      hashes.set(
        source,
        ifReachable(() => hashFile(source)),
      );
    return hashes.get(source);
  };
  return (path, state, folder) => {
    const name = contentName(state);
    const source = name && join(folder, name);
    const size = source && statSync(source, { throwIfNoEntry: false })?.size;
    if (source && size !== undefined) {
      // A link has no hash, and may have been written to since. That is reported, and better than nothing.
      const isWhole = state.stored ? state.linked || size === state.size : hashOf(source) === state.hash;
      if (isWhole) return { source, hash: state.stored ? undefined : state.hash };
    }
    const problem = size === undefined ? "its copy has been cleared out" : "its copy is damaged";
    return fromGit(path, state, folder) ?? { problem };
  };
}

/** A file that was clean may still be in git. */
function fromGit(path: Bytes, { blob, size }: RegularFile, folder: string): Checked | undefined {
  try {
    const git = blob ? gitOf(projectOf(join(path, ".."))) : undefined;
    const hash = git && blob && storeBlobs(git, new Map([[blob, size]]), folder).get(blob);
    return hash ? { source: join(folder, nameOfHash(hash)), hash } : undefined;
  } catch {
    return undefined;
  }
}
