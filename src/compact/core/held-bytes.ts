/** Bytes that wait to be filtered, in one buffer that is used over and over: joining chunks would double their memory. */
export class HeldBytes {
  private buffer: Buffer = Buffer.alloc(0);
  private start = 0;
  private end = 0;

  get size(): number {
    return this.end - this.start;
  }

  get bytes(): Buffer {
    return this.buffer.subarray(this.start, this.end);
  }

  /** `expected` is the size that they may reach. Room that is never filled takes no memory. */
  add(chunk: Buffer, expected: number): void {
    if (this.end + chunk.length > this.buffer.length) {
      const earlier = this.bytes;
      const fits = earlier.length + chunk.length <= this.buffer.length;
      if (!fits) this.buffer = Buffer.allocUnsafe(Math.max(expected, 2 * earlier.length) + chunk.length);
      this.start = 0;
      this.end = earlier.copy(this.buffer);
    }
    this.end += chunk.copy(this.buffer, this.end);
  }

  /** The next `add` may overwrite what this gives. */
  take(size: number = this.size): Buffer {
    const taken = this.bytes.subarray(0, size);
    this.start += size;
    return taken;
  }
}
