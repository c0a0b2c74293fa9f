/** Text is judged by this much of its start, so that an estimate costs the same for any size. */
export const SAMPLE_BYTES = 8192;

const [LETTER, DIGIT, SPACE, NEWLINE, SYMBOL, WIDE] = [0, 1, 2, 3, 4, 5];
/** How many bytes of each class a tokenizer puts into one token, about. */
const BYTES_PER_TOKEN = [7, 3, 40, 8, 3, 4];

function classOf(byte: number): number {
  if (byte >= 0x80) return WIDE;
  if ((byte | 0x20) >= 0x61 && (byte | 0x20) <= 0x7a) return LETTER;
  if (byte >= 0x30 && byte <= 0x39) return DIGIT;
  return byte === 0x20 || byte === 0x09 ? SPACE : byte === 0x0a ? NEWLINE : SYMBOL;
}

/** Estimates the tokens of a text of `size` bytes from its start. A real tokenizer takes 200 ms to load. */
export function estimateTokens(start: Uint8Array, size: number = start.length): number {
  const length = Math.min(start.length, SAMPLE_BYTES);
  let tokens = 0;
  let previous = -1;
  for (let index = 0; index < length; ) {
    const from = index;
    const kind = classOf(start[index++] ?? 0);
    let next = -1;
    while (index < length) {
      next = classOf(start[index] ?? 0);
      if (next !== kind) break;
      index++;
    }
    const run = index - from;
    // A single space or symbol joins the word after it, and a line break joins the symbol before it.
    const joinsNext =
      run === 1 && (kind === SPACE ? next !== DIGIT : kind === SYMBOL && next === LETTER && previous !== SPACE);
    if (!joinsNext && !(kind === NEWLINE && previous === SYMBOL))
      tokens += Math.ceil(run / (BYTES_PER_TOKEN[kind] ?? 1));
    previous = kind;
  }
  return length === 0 ? 0 : Math.round((tokens * size) / length);
}

/** Counts a stream's bytes and keeps its start, for an estimate. */
export class Tally {
  bytes = 0;
  private readonly start: Buffer[] = [];

  add(chunk: Buffer): void {
    if (this.bytes < SAMPLE_BYTES) this.start.push(Buffer.from(chunk.subarray(0, SAMPLE_BYTES)));
    this.bytes += chunk.length;
  }

  get tokens(): number {
    return estimateTokens(Buffer.concat(this.start), this.bytes);
  }
}
