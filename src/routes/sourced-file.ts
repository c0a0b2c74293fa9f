import { readText } from "../system/fs.ts";

/** Reading more would slow each call of the hook. */
const MAX_BYTES = 32 << 10;

/** The text of a file that a line sources or runs; undefined if it is missing, unreadable or large. */
export function readSourcedFile(path: string, maxBytes = MAX_BYTES): string | undefined {
  try {
    return readText(path, maxBytes);
  } catch {
    return undefined;
  }
}
