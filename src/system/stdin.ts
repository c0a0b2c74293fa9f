import { codeOf } from "./errors.ts";
import { readSync } from "./fs.ts";

const CHUNK_BYTES = 1 << 16;

/** All of stdin; undefined if it is longer than `maxBytes`. `Bun.stdin` would slow the hook by a fifth. */
export function stdinText(maxBytes: number): string | undefined {
  const chunk = new Uint8Array(CHUNK_BYTES);
  const decoder = new TextDecoder();
  let text = "";
  for (let total = 0; total <= maxBytes; ) {
    const size = readChunk(chunk);
    text += decoder.decode(chunk.subarray(0, size), { stream: size > 0 });
    if (size === 0) return text;
    total += size;
  }
  return undefined;
}

/** Reads the next piece of stdin into `chunk`, waiting for it, and gives its size; 0 at the end. */
function readChunk(chunk: Uint8Array): number {
  for (;;) {
    try {
      return readSync(0, chunk);
    } catch (error) {
      // Windows ends a pipe with an error, and a caller may have made it non-blocking.
      if (codeOf(error) === "EOF") return 0;
      if (codeOf(error) !== "EAGAIN") throw error;
      Bun.sleepSync(1);
    }
  }
}
