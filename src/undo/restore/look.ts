import { join } from "node:path";
import { idOfFile } from "../../store/content.ts";
import type { Entry, FileChange, FileEntry } from "../../store/history-format.ts";
import { keyOf } from "../../store/location.ts";
import { ifReachable, onDisk, statsOf } from "../../system/byte-paths.ts";
import { childOf, type DiskPath, parentsOf } from "../../system/disk-path.ts";
import { mkdtempSync, rmSync } from "../../system/fs.ts";
import { processUsing } from "../../system/open-files.ts";
import { temporaryFolders } from "../../system/project.ts";
import { type Contents, LARGEST_TEXT } from "../contents.ts";
import { Disk, walk } from "../disk.ts";
import { isUntouched } from "../entry.ts";
import { isDatabaseFile } from "../file-kinds.ts";
import { type MergeStyle, mergeText } from "../merge.ts";
import { type Rename, renamesIn } from "../renames.ts";
import { copyDatabase, isDatabase, withJournals } from "../sqlite.ts";
import { REASONS } from "../words.ts";
import type { Present } from "./present.ts";

const DATABASE_PATIENCE_MS = 2000;

/** Where a file waits between the two halves of a move. A try that was killed leaves it there. */
export const parkedName = ({ identity }: Entry): string => `.rtk-moving-${keyOf(identity)}`;

/** The disk as it is now, for the undo of some changes. It changes nothing of the user's. */
export class Look implements Present {
  private readonly disk = new Disk();
  private readonly entries = new Map<DiskPath, Entry>();
  private readonly byPath: Map<DiskPath, FileChange[]>;
  private places: Map<string | undefined, DiskPath> | undefined;

  constructor(
    changes: readonly FileChange[],
    private readonly contents: Contents,
  ) {
    this.byPath = Map.groupBy(changes, ({ path }) => path);
  }

  at(path: DiskPath): Entry {
    return this.entries.getOrInsertComputed(path, () => {
      const entry = withJournals(path, this.disk.at(path));
      const known = (this.byPath.get(path) ?? []).flatMap(({ before, after }) => [before, after]);
      if (entry.kind === "file") return this.identified(path, entry, known);
      const objects = known.find((other) => other.kind === "folder" && other.keptObjects);
      return entry.kind === "folder" && objects ? { ...entry, role: "git", keptObjects: keyOf(entry.identity) } : entry;
    });
  }

  private identified(path: DiskPath, entry: FileEntry, known: readonly Entry[]): FileEntry {
    if (entry.journals) return { ...entry, content: idOfDatabase(path) };
    const mayBeEqual = known.some((other) => other.kind === "file" && other.content && other.size === entry.size);
    const content = entry.size <= LARGEST_TEXT || mayBeEqual ? ifReachable(() => idOfFile(onDisk(path))) : undefined;
    if (content) this.contents.noteOnDisk(content, path);
    return { ...entry, content };
  }

  namesakeOf(path: DiskPath): DiskPath | undefined {
    return this.disk.namesakeOf(path);
  }

  below(folder: DiskPath): DiskPath[] {
    const isObjects = (path: DiskPath): "cache" | undefined => {
      const entry = this.byPath.has(path) ? this.at(path) : undefined;
      return entry?.kind === "folder" && entry.keptObjects ? "cache" : undefined;
    };
    return this.disk.at(folder).kind === "folder" ? [...walk(folder, isObjects)].slice(1).map(([path]) => path) : [];
  }

  placeOf(wanted: Entry): DiskPath | undefined {
    if (!wanted.identity) return undefined;
    this.places ??= new Map(this.byPath.keys().map((path) => [this.disk.at(path).identity, path]));
    const path = this.places.get(wanted.identity) ?? this.parked(wanted);
    const found = path && withJournals(path, this.disk.at(path));
    if (!found || found.kind !== wanted.kind) return undefined;
    // Journals would have to move with their database.
    return found.kind !== "file" || (wanted.kind === "file" && !found.journals && isUntouched(wanted, found))
      ? path
      : undefined;
  }

  private parked(wanted: Entry): DiskPath | undefined {
    const last = this.byPath
      .values()
      .flatMap((changes) => changes.values())
      .find(({ after }) => after.identity === wanted.identity);
    return (
      last &&
      parentsOf(last.path)
        .map((folder) => childOf(folder, parkedName(wanted)))
        .find(statsOf)
    );
  }

  problemWith(entry: Entry): string | undefined {
    if (entry.kind === "file" && (entry.content || entry.held)) return this.contents.problemWith(entry);
    if (entry.unsaved)
      return /pruned|damaged/.test(entry.unsaved)
        ? REASONS[entry.unsaved]
        : `not saved, because ${REASONS[entry.unsaved]}`;
    if (entry.kind === "file") return REASONS.damaged;
    const key = entry.kind === "folder" && entry.keptObjects;
    const isKept = !key || this.contents.keptObjects().some((path) => path.endsWith(`/${key}`));
    return isKept ? undefined : REASONS.pruned;
  }

  isDatabase(path: DiskPath, wanted: Entry): boolean {
    return (wanted.kind === "file" && !!wanted.journals) || isDatabaseFile(path) || isDatabase(path);
  }

  userOf(paths: readonly DiskPath[]): string | undefined {
    return processUsing(paths);
  }

  merge(
    now: FileEntry,
    base: FileEntry,
    wanted: FileEntry,
    style: MergeStyle,
  ): Pick<FileEntry, "content" | "size"> | undefined {
    const [ours, middle, theirs] = [now, base, wanted].map((entry) => this.contents.read(entry));
    const merged = ours && middle && theirs && mergeText(ours, middle, theirs, style);
    return merged && this.contents.remember(merged);
  }

  renamesIn(changes: readonly FileChange[]): Rename[] {
    return renamesIn(changes, this.contents);
  }
}

function idOfDatabase(path: DiskPath): string | undefined {
  const folder = mkdtempSync(join(temporaryFolders()[0] ?? "", "rtk-database-"));
  try {
    const copy = join(folder, "copy");
    return copyDatabase(path, copy, DATABASE_PATIENCE_MS) ? idOfFile(copy) : undefined;
  } catch {
    // It then counts as changed.
    return undefined;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
