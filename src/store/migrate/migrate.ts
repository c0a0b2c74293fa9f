import type { DiskPath } from "../../system/disk-path.ts";

/** Turns what earlier releases stored, as far as it is found from `cwd`, into today's format. */
export function migrate(_cwd: DiskPath): void {}
