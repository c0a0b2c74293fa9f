// The hook reads through Bun, because loading node:fs alone would add a third to its start-up time.

/** A file's text; undefined if there is no such file, or it is empty or no regular file. */
export async function readText(path: string): Promise<string | undefined> {
  const file = Bun.file(path);
  // `size` is one quick stat. A stream would be quicker than `bytes`, but it closes its descriptor some time later, and
  // the runner would take that for one of the caller's.
  if (file.size === 0 || file.size === Number.POSITIVE_INFINITY) return undefined;
  return new TextDecoder().decode(await file.bytes());
}

/** The files in a folder whose names match a glob, sorted; none if the folder cannot be read. */
export function listFiles(folder: string, glob: string, { folders = false } = {}): string[] {
  if (!exists(folder)) return [];
  try {
    return [
      ...new Bun.Glob(glob).scanSync({ cwd: folder, absolute: true, followSymlinks: true, onlyFiles: !folders }),
    ].sort();
  } catch {
    return [];
  }
}

/** Bun's own `exists` denies folders. For a path that leads nowhere, it gives a time far in the future. */
export const exists = (path: string): boolean => Bun.file(path).lastModified !== Bun.file("/\x01/none").lastModified;
