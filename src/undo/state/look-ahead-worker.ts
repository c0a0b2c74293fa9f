// A thread of `LookAhead`, and an entry point of the build.
import { namesIn, statsOf } from "../../system/byte-paths.ts";
import { childOf } from "../../system/disk-path.ts";
import { stampOfFiles } from "./files-stamp.ts";
import type { SharedLooks } from "./look-ahead.ts";

addEventListener("message", (event) => lookAtAll((event as MessageEvent).data), { once: true });

function lookAtAll(shared: SharedLooks): void {
  for (const [at, folder] of shared.folders.entries()) {
    if (Atomics.exchange(shared.taken, at, 1) !== 0) continue;
    try {
      const prefix = childOf(folder, "");
      const files = namesIn(folder)
        .sort()
        .map((name) => ({ name, stats: statsOf(prefix + name) }));
      if (files.some(({ name, stats }) => name === ".git" || !stats || stats.isDirectory())) continue;
      shared.highestInodes[at] = files.reduce((highest, { stats }) => Math.max(highest, stats?.ino ?? 0), 0);
      Atomics.store(shared.stamps, at, stampOfFiles(files));
    } catch {
      // The survey meets the same error, and records it.
    }
  }
}
