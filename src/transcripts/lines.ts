import { createReadStream } from "../system/fs.ts";

export const MAX_LINE_BYTES = 16 << 20;

/** A file's lines, read as a stream. One past the limit is never held, and comes as undefined. */
export async function* readLines(path: string): AsyncGenerator<string | undefined> {
  const decoder = new TextDecoder();
  let parts: Uint8Array[] = [];
  let size = 0;
  const add = (part: Uint8Array): void => {
    size += part.length;
    if (size > MAX_LINE_BYTES) parts = [];
    else parts.push(part);
  };
  const take = (): string | undefined => {
    const line = size > MAX_LINE_BYTES ? undefined : decoder.decode(Buffer.concat(parts));
    [parts, size] = [[], 0];
    return line;
  };
  for await (const chunk of createReadStream(path)) {
    let start = 0;
    for (let end = chunk.indexOf(10); end !== -1; end = chunk.indexOf(10, start)) {
      add(chunk.subarray(start, end));
      yield take();
      start = end + 1;
    }
    add(chunk.subarray(start));
  }
  if (size > 0) yield take();
}
