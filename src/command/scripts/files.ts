import { matchesWildcards } from "../../system/wildcards.ts";
import type { OpenedFile } from "../line.ts";
import { isKnown, plain, UNKNOWN, WILDCARD } from "../marks.ts";

/** The guard's whole access to files. Paths are absolute. */
export interface FileSource {
  /** Undefined for anything but a small regular file. */
  read(path: string): string | undefined;
  /** The names in a folder; none if it cannot be read. */
  list(folder: string): string[];
}

export const NO_DISK: FileSource = { read: () => undefined, list: () => [] };

/** Past these, files are left unread, so that the hook stays quick. A file that is read twice counts its characters twice. */
const MAX_FILES = 200;
const MAX_CHARACTERS = 2_000_000;

/** The disk as a line will find it: with what the line has written up to some moment. */
export class LineFiles {
  /** Scripts, and files that were handed to a program. */
  readonly opened = new Map<string, OpenedFile>();
  private readonly onDisk = new Map<string, string | undefined>();
  private readonly written = new Map<string, { moment: number; text: string }[]>();
  private characters = 0;
  /** How many writes there have been. */
  now = 0;

  constructor(readonly disk: FileSource) {}

  noteWrite(path: string, text: string, appends: boolean): void {
    if (path.startsWith("/dev/")) return;
    const versions = this.written.get(path) ?? [];
    versions.push({ moment: ++this.now, text: appends ? (this.lookUp(path, this.now) ?? "") + text : text });
    this.written.set(path, versions);
  }

  /** For a manifest or a setting, which unlike a script may change without ending an allowance. */
  textOf(path: string, moment = this.now): string | undefined {
    const text = this.characters < MAX_CHARACTERS ? this.lookUp(path, moment) : undefined;
    this.characters += text?.length ?? 0;
    return text;
  }

  private lookUp(path: string, moment: number): string | undefined {
    const version = this.written.get(path)?.findLast((each) => each.moment <= moment);
    if (version) return version.text;
    if (!this.onDisk.has(path) && isKnown(path) && this.onDisk.size < MAX_FILES) {
      const text = this.disk.read(path);
      this.onDisk.set(path, text?.includes("\0") ? undefined : text?.replaceAll("\r\n", "\n"));
    }
    return this.onDisk.get(path);
  }

  /** The pattern may have wildcards, with their marks. */
  open(pattern: string, moment = this.now): OpenedFile[] {
    return this.pathsOf(pattern).flatMap((path) => {
      const text = this.textOf(path, moment);
      if (text === undefined) return [];
      this.opened.set(path, { path, text });
      return { path, text };
    });
  }

  contentOf(pattern: string): string {
    const files = this.open(pattern);
    return files.length > 0 ? files.map(({ text }) => text).join("") : UNKNOWN;
  }

  pathsOf(pattern: string): string[] {
    const [, folder, name = "", rest] = /^([^\uE001]*)\/([^/]*\uE001[^/]*)(.*)$/s.exec(pattern) ?? [];
    if (folder === undefined || !isKnown(pattern)) return [plain(pattern)];
    const names = this.disk
      .list(folder || "/")
      .filter((each) => !each.startsWith(".") && matchesWildcards(plain(name), each));
    const paths = names
      .sort()
      .slice(0, MAX_FILES)
      .map((each) => `${folder}/${each}${rest}`);
    // At most two wildcard folders are searched, since each one multiplies the work.
    return pattern.split(WILDCARD).length > 3 ? [] : paths.flatMap((path) => this.pathsOf(path));
  }
}
