import { readText } from "../system/fs.ts";

/** Reading more would slow each call of the hook. */
const MAX_BYTES = 32 << 10;

/** The text of a file that a line sources; undefined if it is missing, unreadable or large. */
export function readSourcedFile(path: string): string | undefined {
  try {
    return readText(path, MAX_BYTES);
  } catch {
    return undefined;
  }
}
