import { logError } from "../../store/error-log.ts";
import type { KnownFolder } from "../../store/head.ts";
import type { DiskPath } from "../../system/disk-path.ts";

/** As scripts/compile.mjs names it, from `src`. */
const WORKER = "./undo/state/look-ahead-worker.ts";
/** Starting a thread takes as long as looking at a third of these. */
const FILES_FOR_A_THREAD = 4000;
const MOST_THREADS = 3;

/** What the threads share, with an item for each folder. */
export interface SharedLooks {
  folders: DiskPath[];
  /** Zero until the folder is taken, by a thread or by the survey itself. */
  taken: Int32Array;
  /** Zero until a thread has found only files in it. */
  stamps: BigUint64Array;
  highestInodes: Float64Array;
}

/**
 * Has other threads look at the known folders that hold only files, while git runs and the survey does the rest.
 * The survey never waits for them, so a thread that is slow or fails costs only time.
 */
export class LookAhead {
  private readonly places: Map<DiskPath, number>;
  private readonly shared: SharedLooks;

  /** `known` has last what the survey comes to first, so the two meet in the middle. */
  constructor(known: ReadonlyMap<DiskPath, KnownFolder>) {
    const leaves = [...known].filter(([, { below }]) => below === "");
    const files = leaves.reduce((sum, [, { savedFiles }]) => sum + savedFiles, 0);
    const threads = Math.min(Math.floor(files / FILES_FOR_A_THREAD), navigator.hardwareConcurrency - 1, MOST_THREADS);
    const folders = threads > 0 ? leaves.map(([path]) => path) : [];
    const memory = (bytesEach: number): SharedArrayBuffer => new SharedArrayBuffer(folders.length * bytesEach);
    this.places = new Map(folders.map((path, at) => [path, at]));
    this.shared = {
      folders,
      taken: new Int32Array(memory(4)),
      stamps: new BigUint64Array(memory(8)),
      highestInodes: new Float64Array(memory(8)),
    };
    for (let started = 0; started < threads; started++) {
      const worker = new Worker(WORKER, { ref: false });
      worker.onerror = ({ message }) => logError("taking a checkpoint", new Error(message));
      worker.postMessage(this.shared);
    }
  }

  /** Undefined if the survey must look for itself. */
  take(folder: DiskPath): { stamp: bigint; highestInode: number } | undefined {
    const at = this.places.get(folder);
    if (at === undefined) return undefined;
    Atomics.store(this.shared.taken, at, 1);
    const stamp = Atomics.load(this.shared.stamps, at);
    return stamp === 0n ? undefined : { stamp, highestInode: this.shared.highestInodes[at] ?? 0 };
  }
}
