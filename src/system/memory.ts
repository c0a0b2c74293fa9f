/** Frees garbage now. The collector would wait until there is as much of it as there is live data. */
export function collectGarbage(): void {
  if (process.versions.bun) Bun.gc(true);
}

const CROWDED_BYTES = 80e6;

/** Keeps a process that makes garbage fast under the runner's limit of 120 MB. */
export function collectGarbageIfCrowded(): void {
  if (process.memoryUsage.rss() > CROWDED_BYTES) collectGarbage();
}
