import { join } from "node:path";
import { callsOf, readCall } from "../../store/calls.ts";
import { bytesOnDisk, DamagedContent, partsOf, readJsonContent } from "../../store/content.ts";
import { type Head, readHints } from "../../store/head.ts";
import type { History } from "../../store/histories.ts";
import type { ContentId, Entry, FolderRecord, State } from "../../store/history-format.ts";
import { ifReachable } from "../../system/byte-paths.ts";
import { lstatSync, readdirSync, rmSync, type Stats } from "../../system/fs.ts";

/** A smaller content is one piece, and need not be read to know that. */
const SMALLEST_LIST = 8 << 10;

/** The content and held files of one history, and which of them are to stay. Names count from its folder. */
export class Inventory {
  readonly files = new Map<string, Stats>();
  readonly kept = new Set<string>();
  keptBytes = 0;
  private readonly visited = new Set<ContentId>();

  constructor(private readonly history: History) {
    for (const area of ["content", "held"]) {
      for (const name of ifReachable(() =>
        readdirSync(join(history.folder, area), { recursive: true, encoding: "utf8" }),
      ) ?? []) {
        const stats = lstatSync(join(history.folder, area, name), { throwIfNoEntry: false });
        if (stats?.isFile()) this.files.set(`${area}/${name.replaceAll("\\", "/")}`, stats);
      }
    }
  }

  /** The files that hold an entry's content. */
  filesOf(entry: Entry): string[] {
    if (entry.kind !== "file") return [];
    return [
      ...(entry.held ? [entry.held] : []),
      ...(entry.content ? this.filesOfContent(entry.content, entry.size) : []),
    ];
  }

  private filesOfContent(id: ContentId, size = Infinity): string[] {
    const nameOf = (part: ContentId): string => `content/${part[0]}/${part}`;
    if (!this.files.has(nameOf(id))) return [];
    try {
      return size < SMALLEST_LIST || this.kept.has(nameOf(id))
        ? [nameOf(id)]
        : [...new Set(partsOf(this.history.folder, id))].map(nameOf);
    } catch (error) {
      if (error instanceof DamagedContent) return [nameOf(id)];
      throw error;
    }
  }

  /** What keeping these files would add. */
  costOf(names: readonly string[]): number {
    return names.reduce(
      (sum, name) => sum + (this.kept.has(name) ? 0 : bytesOnDisk(this.files.get(name)?.size ?? 0)),
      0,
    );
  }

  keep(names: readonly string[]): void {
    this.keptBytes += this.costOf(names);
    for (const name of names) this.kept.add(name);
  }

  /** Keeps all that the latest checkpoint and the hints need. */
  keepLive({ checkpoint }: Head): void {
    const hints = readHints(this.history);
    const roots = hints?.folders.map(([path, { record }]): State["roots"][number] => [
      path,
      { kind: "folder", record },
    ]);
    for (const state of [checkpoint?.state, { roots: roots ?? [], repositories: [] }]) {
      if (state) this.keep(this.filesOfState(state, true));
    }
    for (const [, { unvouched }] of hints?.scans ?? []) if (unvouched) this.keep(this.filesOfContent(unvouched));
  }

  /** Keeps the named saves of the calls in progress, and gives what that adds. */
  keepNamed(): number {
    const before = this.keptBytes;
    for (const call of callsOf(this.history)) {
      for (const [, entry] of readCall(call)?.named.entries ?? []) this.keep(this.filesOf(entry));
    }
    return this.keptBytes - before;
  }

  /** The records of a state that no earlier call has given, and `withContent` its files' content too. */
  filesOfState({ roots, repositories }: State, withContent: boolean): string[] {
    const names = repositories.flatMap(({ refs, unvouched }) =>
      [refs, unvouched ?? []].flat().flatMap((id) => this.filesOfContent(id)),
    );
    const visit = (entry: Entry): void => {
      if (withContent) for (const name of this.filesOf(entry)) names.push(name);
      if (entry.kind !== "folder" || !entry.record || this.visited.has(entry.record)) return;
      this.visited.add(entry.record);
      for (const name of this.filesOfContent(entry.record)) names.push(name);
      for (const [, child] of this.readIfWhole<FolderRecord>(entry.record) ?? []) visit(child);
    };
    for (const [, entry] of roots) visit(entry);
    return [...new Set(names)];
  }

  private readIfWhole<T>(id: ContentId): T | undefined {
    try {
      return readJsonContent<T>(this.history.folder, id);
    } catch (error) {
      if (error instanceof DamagedContent) return undefined;
      throw error;
    }
  }

  /** The files of a step's state, whose own id they begin with. */
  filesOfStoredState(id: ContentId): string[] {
    const state = this.visited.has(id) ? undefined : this.readIfWhole<State>(id);
    this.visited.add(id);
    return state ? [...this.filesOfContent(id), ...this.filesOfState(state, false)] : [];
  }

  /** Deletes all that is not kept. A named save that is being made is in no record yet, so new held files may be `spared`. */
  sweep(isSpared: (name: string, stats: Stats) => boolean): void {
    const { folder } = this.history;
    for (const [name, stats] of this.files) {
      if (this.kept.has(name)) continue;
      if (isSpared(name, stats)) this.keep([name]);
      else rmSync(join(folder, name), { force: true });
    }
    const used = new Set(this.kept.values().flatMap((name) => /^held\/([^/]+)/.exec(name)?.[1] ?? []));
    const old = new Set(this.files.keys().flatMap((name) => /^held\/([^/]+)/.exec(name)?.[1] ?? []));
    for (const token of old.difference(used)) rmSync(join(folder, "held", token), { recursive: true, force: true });
  }
}
