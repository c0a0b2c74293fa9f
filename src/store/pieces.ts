// Content is cut where its own bytes say so, and an edit therefore changes only the pieces that it touches.

/** Each piece is a file, so large content gets larger pieces. */
export const averagePieceFor = (size: number): number => (size > 4 << 20 ? 128 << 10 : 16 << 10);

export const longestPiece = (average: number): number => average * 4;

/** A fixed random number for each byte. To change them would only keep new pieces from matching old ones. */
const GEAR = Int32Array.from({ length: 256 }, (_, byte) => {
  const mixed = Math.imul((byte + 1) ^ ((byte + 1) << 13), 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) ^ (mixed >>> 7);
});

/** Where the piece that begins at `start` ends. `bytes` must hold a longest piece from there, or the content's end. */
export function endOfPiece(bytes: Uint8Array, start: number, average: number): number {
  const end = Math.min(bytes.length, start + longestPiece(average));
  const shortest = average >> 1;
  // The high bits of this rolling hash depend on the last 32 bytes.
  const shift = 32 - Math.log2(shortest);
  let hash = 0;
  for (let at = start + shortest; at < end; at++) {
    hash = ((hash << 1) + (GEAR[bytes[at] as number] as number)) | 0;
    if (hash >>> shift === 0) return at + 1;
  }
  return end;
}
