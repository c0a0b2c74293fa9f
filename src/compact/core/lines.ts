import { isUtf8 } from "node:buffer";

export const NEWLINE = 0x0a;
/** A line costs far more memory than its bytes, so a large document of short lines is read in several pages. */
const MOST_LINES = 50_000;
const LARGEST_UNCOUNTED = 1 << 20;
const ESCAPE_BASE = 0xdc00;
const ESCAPES = /([\udc80-\udcff]+)/u;

/** Cuts bytes after whole lines into one page or more. */
export function pagesOf(bytes: Buffer): Buffer[] {
  if (bytes.length <= LARGEST_UNCOUNTED) return [bytes];
  const pages: Buffer[] = [];
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    for (let lines = 0; lines < MOST_LINES && end < bytes.length; lines++) end = lineEnd(bytes, end);
    pages.push(bytes.subarray(start, end));
  }
  return pages;
}

export function countLines(bytes: Buffer): number {
  let lines = 0;
  for (let start = 0; start < bytes.length; start = lineEnd(bytes, start)) lines++;
  return lines;
}

export const charactersIn = (lines: readonly string[]): number => lines.reduce((sum, line) => sum + line.length + 1, 0);

/** The offset after the line at `start`. */
export const lineEnd = (bytes: Buffer, start: number): number => bytes.indexOf(NEWLINE, start) + 1 || bytes.length;

/** In a line that is not UTF-8, each high byte is escaped as a lone surrogate, so that `encode` can give it back. */
export function decode(bytes: Buffer): { text: string; escaped: boolean } {
  if (isUtf8(bytes)) return { text: bytes.toString(), escaped: false };
  const text = bytes.toString("latin1").replace(/[\x80-\xff][^\n]*/g, (rest) => {
    const original = Buffer.from(rest, "latin1");
    return isUtf8(original) ? original.toString() : escapeHighBytes(original);
  });
  return { text, escaped: true };
}

export function encode(text: string, escaped: boolean): Buffer {
  if (!escaped) return Buffer.from(text);
  // Latin-1 keeps each character's low byte.
  return Buffer.concat(text.split(ESCAPES).map((part, index) => Buffer.from(part, index % 2 ? "latin1" : "utf8")));
}

function escapeHighBytes(bytes: Buffer): string {
  const units = new Uint16Array(bytes).map((byte) => (byte < 0x80 ? byte : ESCAPE_BASE + byte));
  return Buffer.from(units.buffer).toString("utf16le");
}

/** A copy that can be remembered. A slice would keep its whole page in memory. */
export const detached = (slice: string): string => ` ${slice}`.slice(1);
