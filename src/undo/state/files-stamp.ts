import type { Bytes } from "../../system/byte-paths.ts";
import type { Stats } from "../../system/fs.ts";

/** Changes whenever one of these files does. */
export function stampOfFiles(files: readonly { name: Bytes; stats: Stats | undefined }[]): bigint {
  const numbers: number[] = [];
  for (const { stats } of files) {
    numbers.push(...(stats ? [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs, stats.mode] : [-1]));
  }
  return Bun.hash.wyhash(new Float64Array(numbers), Bun.hash.wyhash(files.map(({ name }) => name).join("/")));
}
