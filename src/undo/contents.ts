import { join } from "node:path";
import {
  ContentWriter,
  DamagedContent,
  discardDamaged,
  hasContent,
  idOf,
  idOfFile,
  readPieces,
} from "../store/content.ts";
import { readHead } from "../store/head.ts";
import { type History, writableHistory } from "../store/histories.ts";
import type { ContentId, Entry, FileEntry } from "../store/history-format.ts";
import { fromStored } from "../store/stored-paths.ts";
import { ifReachable, onDisk } from "../system/byte-paths.ts";
import { childOf, type DiskPath } from "../system/disk-path.ts";
import { existsSync, readFileSync, statSync } from "../system/fs.ts";
import { blobSizes, copyBlobs } from "./git/blobs.ts";
import { type Git, repositoryAt } from "./git/client.ts";
import { allKeptObjects, objectReader } from "./git/kept-objects.ts";
import { REASONS } from "./words.ts";

/** A larger file is not compared line by line. */
export const LARGEST_TEXT = 8 << 20;

/** The saved content of files, wherever some histories or their repositories have it. */
export class Contents {
  private readonly folders: string[];
  private readonly inMemory = new Map<ContentId, Buffer>();
  private readonly onTheDisk = new Map<ContentId, DiskPath>();
  private readonly asked = new Set<ContentId>();
  /** Where the store knows a blob under another id. */
  private readonly copiedAs = new Map<ContentId, ContentId>();
  private readonly problems = new Map<string, string | undefined>();

  constructor(private readonly histories: readonly History[]) {
    this.folders = histories.map(({ folder }) => folder);
  }

  /** For bytes that are in no store, such as the result of a merge. */
  remember(bytes: Buffer): Pick<FileEntry, "kind" | "content" | "size"> {
    const content = idOf(bytes);
    this.inMemory.set(content, bytes);
    return { kind: "file", content, size: bytes.length };
  }

  /** Lets a file that is on the disk now be read by its id. */
  noteOnDisk(content: ContentId, path: DiskPath): void {
    this.onTheDisk.set(content, path);
  }

  /** Copies from git, all at once, what the stores lack of these. */
  fetch(entries: Iterable<Entry>): void {
    const ids = [...entries].flatMap((entry) => (entry.kind === "file" && entry.content) || []);
    const missing = [...new Set(ids)].filter(
      (id) => !this.asked.has(id) && !this.inMemory.has(id) && !this.folderWith(id),
    );
    this.fetchIds(missing);
  }

  private fetchIds(ids: readonly ContentId[]): void {
    const [first] = this.histories;
    for (const id of ids) this.asked.add(id);
    if (ids.length === 0 || !first) return;
    try {
      const writer = new ContentWriter(writableHistory(first.root, this.histories).folder);
      if (!this.folders.includes(writer.folder)) this.folders.push(writer.folder);
      for (const some of Map.groupBy(ids, (id) => id.length).values()) {
        const git = this.objectReader(writer.folder, some[0] ?? "");
        for (const [blob, id] of copyBlobs(git, blobSizes(git, some), writer)) this.copiedAs.set(blob, id);
      }
    } catch {
      // Without git, or without room, the content counts as gone.
    }
  }

  /** A git that has the objects of all these projects' repositories, present and past. `folder` must be writable. */
  objectReader(folder: string, sample: string): Git {
    const live = this.histories.flatMap((history) => {
      const known = readHead(history)?.checkpoint?.state.repositories ?? [];
      return [
        ...known.map(({ commonDir }) => fromStored(commonDir, history.root)),
        repositoryAt(history.root)?.commonDir ?? [],
      ].flat();
    });
    const objects = [...new Set(live)].map((commonDir) => childOf(commonDir, "objects"));
    return objectReader(folder, [...objects, ...this.keptObjects()], sample);
  }

  keptObjects(): DiskPath[] {
    return this.folders.flatMap(allKeptObjects);
  }

  /** The whole file that holds an entry's content, if one does. */
  heldPath({ held }: FileEntry): string | undefined {
    return held && this.folders.map((folder) => join(folder, held)).find((path) => existsSync(path));
  }

  /** The entry with its content's id, which a held file does not have until it is read. */
  identified(entry: FileEntry): FileEntry {
    const path = entry.content ? undefined : this.heldPath(entry);
    return path ? { ...entry, content: ifReachable(() => idOfFile(path)) } : entry;
  }

  /** Why an entry's content cannot be had. It is read in full, so that damage shows before anything is written. */
  problemWith(entry: FileEntry): string | undefined {
    const held = this.heldPath(entry);
    if (held) return entry.isLinked || statSync(held).size === entry.size ? undefined : REASONS.damaged;
    const { content, unsaved, isInGit } = entry;
    if (!content) return REASONS[unsaved ?? "damaged"];
    return this.problems.getOrInsertComputed(content, () => {
      const [damage, folder] = [this.damageIn(entry), this.folderWith(content)];
      if (!damage) return undefined;
      if (!folder) return isInGit ? "git no longer has it" : REASONS[unsaved ?? "damaged"];
      // Git may have the same bytes.
      discardDamaged(folder, damage);
      this.fetchIds([content]);
      return this.damageIn(entry) && REASONS.damaged;
    });
  }

  private damageIn(entry: FileEntry): DamagedContent | undefined {
    try {
      for (const _ of this.pieces(entry));
      return undefined;
    } catch (error) {
      if (error instanceof DamagedContent) return error;
      throw error;
    }
  }

  /** For an entry that has a content id. Throws `DamagedContent`. */
  pieces({ content = "", size }: FileEntry): Iterable<Buffer> {
    const bytes = this.inMemory.get(content);
    if (bytes) return [bytes];
    if (!this.folderWith(content) && !this.asked.has(content)) this.fetchIds([content]);
    const folder = this.folderWith(content);
    if (!folder) throw new DamagedContent(content);
    return readPieces(folder, this.copiedAs.get(content) ?? content, size);
  }

  /** No bytes for what is no file. Undefined if they cannot be had, or there are more than `limit`. */
  read(entry: Entry, limit = LARGEST_TEXT): Buffer | undefined {
    if (entry.kind !== "file") return entry.kind === "unknown" ? undefined : Buffer.alloc(0);
    if (entry.size > limit) return undefined;
    const present = this.onTheDisk.get(entry.content ?? "");
    const path = this.heldPath(entry) ?? (present && onDisk(present));
    if (path) return ifReachable(() => readFileSync(path));
    try {
      return entry.content ? Buffer.concat([...this.pieces(entry)]) : undefined;
    } catch (error) {
      if (error instanceof DamagedContent) return undefined;
      throw error;
    }
  }

  /** As `read`, with a character for each byte. Undefined also for a binary file. */
  text(entry: Entry, limit = LARGEST_TEXT): string | undefined {
    const bytes = this.read(entry, limit);
    return bytes && !isBinary(bytes) ? bytes.toString("latin1") : undefined;
  }

  private folderWith(id: ContentId): string | undefined {
    return this.folders.find((folder) => hasContent(folder, this.copiedAs.get(id) ?? id));
  }
}

/** As git tells. */
export const isBinary = (bytes: Buffer): boolean => bytes.subarray(0, 8000).includes(0);

/** With their line ends. */
export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
