import { addContent, freeBytes, hashFile, reuseContent } from "../store/content.ts";
import type { Checkpoint, FileState, LeftOut, RegularFile } from "../store/step-format.ts";
import { type Bytes, ifReachable, onDisk } from "../system/byte-paths.ts";
import { constants, copyFileSync } from "../system/fs.ts";
import { isUntouched } from "./file-state.ts";

/** What one checkpoint may spend on reading and copying. A later one takes up what was left. */
const BUDGET = { ms: 3000, bytes: 256 << 20 };
/** File times can be this coarse, so a file that was written so close to a checkpoint is read again. */
const INSTANT_MS = 2000;

/** Saves files' content in a project's folder of the store, within a budget, and unchanged content only once. */
export class Copier {
  readonly deadline = Date.now() + BUDGET.ms;
  private room: number | undefined;

  constructor(
    readonly folder: string,
    private readonly earlier: Checkpoint | undefined,
  ) {}

  /** The state with its content's hash, or else with the reason why it is left out. */
  save(path: Bytes, state: RegularFile, largest: number): RegularFile {
    const known = this.knownHash(path, state);
    if (known) return { ...state, hash: known };
    const read = this.identify(path, state, largest);
    if (!read.hash) return read;
    const leftOut = this.store(path, state.size, read.hash);
    return leftOut ? { ...read, leftOut } : read;
  }

  /** The same, with nothing stored. */
  identify<State extends FileState>(path: Bytes, state: State, largest: number): State {
    if (state.kind !== "file" || state.leftOut) return state;
    const known = this.knownHash(path, state);
    if (known) return { ...state, hash: known };
    if (state.size > largest) return { ...state, leftOut: "large" };
    if (Date.now() > this.deadline) return { ...state, leftOut: "time" };
    const hash = ifReachable(() => hashFile(onDisk(path)));
    return hash ? { ...state, hash } : { ...state, leftOut: "unreadable" };
  }

  /** Counts bytes against the budget; false if they do not fit. Half of the disk's free space always stays free. */
  reserve(bytes: number): boolean {
    this.room ??= Math.min(BUDGET.bytes, freeBytes(this.folder) / 2);
    if (bytes > this.room) return false;
    this.room -= bytes;
    return true;
  }

  private knownHash(path: Bytes, state: RegularFile): string | undefined {
    const known = this.earlier?.files[path];
    if (known?.kind !== "file" || known.leftOut || !isUntouched(known, state)) return undefined;
    const settled = (state.changed ?? 0) < (this.earlier?.time ?? 0) - INSTANT_MS;
    return settled && known.changed === state.changed ? known.hash : undefined;
  }

  private store(path: Bytes, size: number, hash: string): LeftOut | undefined {
    try {
      if (reuseContent(this.folder, hash, size)) return undefined;
      if (!this.reserve(size)) return "room";
      return copyIn(this.folder, path) === hash ? undefined : "busy";
    } catch {
      return "room";
    }
  }
}

/** Copies a file into the store, sharing blocks where the file system can, and gives its hash. */
export const copyIn = (folder: string, path: Bytes): string =>
  addContent(folder, (part) => copyFileSync(onDisk(path), part, constants.COPYFILE_FICLONE));
