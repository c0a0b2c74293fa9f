import { basename } from "node:path";
import ignore, { type Ignore } from "ignore";
import type { Config } from "../config/config.ts";
import { type Bytes, toBytes, toText } from "../system/byte-paths.ts";
import { type DiskPath, nameWithin, parentsOf } from "../system/disk-path.ts";
import { homeFolder, isWithin, storeRoots } from "../system/folders.ts";
import { realFolder } from "../system/project.ts";

export type UndoSettings = Config["undo"];

/** The file by which tools such as cargo and pytest mark a folder as their cache. */
const CACHE_TAG = "CACHEDIR.TAG";
const CACHES = [
  ["node_modules", ".next", ".nuxt", ".turbo", ".parcel-cache"],
  ["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".venv"],
].flat();

export const megabytes = (count: number): number => count * 2 ** 20;

/** What the settings keep out of the store, and what they want in it. */
export class UndoScope {
  private readonly skipped: Set<Bytes>;
  private readonly stores = storeRoots().map((root) => toBytes(realFolder(root)));
  private readonly excluded: Patterns;
  private readonly included: Patterns;

  constructor(
    private readonly root: DiskPath,
    readonly settings: UndoSettings,
  ) {
    this.skipped = new Set([...settings.skip.map(toBytes), ...(settings.skipCaches ? CACHES : [])]);
    this.excluded = new Patterns(settings.exclude, root);
    this.included = new Patterns(settings.include, root);
  }

  excludes(path: DiskPath): boolean {
    return this.excluded.matches(path, false);
  }

  includes(path: DiskPath, isFolder = false): boolean {
    return this.included.matches(path, isFolder);
  }

  /** Whether an `include` pattern spells out a path below this folder. */
  includesBelow(folder: DiskPath): boolean {
    return this.included.leadsThrough(folder);
  }

  /** Whether a folder can be regenerated, and so is not looked at. */
  isCache(path: DiskPath, names: readonly Bytes[] = []): boolean {
    if (this.stores.includes(path)) return true;
    const isMarked = this.skipped.has(basename(path)) || (this.settings.skipCaches && names.includes(CACHE_TAG));
    return isMarked && !this.includes(path, true);
  }

  /** For a path in the project: whether a folder above it is a cache by its name. */
  isInCache(path: DiskPath): boolean {
    return parentsOf(path).some((folder) => folder.length > this.root.length && this.isCache(folder));
  }
}

/** Patterns as in `.gitignore`, counted from the project. One that begins with `/` or `~/` also counts from there. */
class Patterns {
  private readonly texts: string[];
  private matchers: { all: Ignore; rooted: Ignore } | undefined;

  constructor(
    patterns: readonly string[],
    private readonly root: DiskPath,
  ) {
    const home = (): string => realFolder(homeFolder()).replace(/[*?[\\]/g, "\\$&");
    this.texts = patterns.map((text) =>
      text.replace(/^(!?)\.\//, "$1/").replace(/^(!?)~(?=\/)/, (_, not: string) => not + home()),
    );
  }

  matches(path: DiskPath, isFolder: boolean): boolean {
    if (this.texts.length === 0 || path === this.root) return false;
    const options = { ignorecase: process.platform !== "linux", allowRelativePaths: true };
    this.matchers ??= {
      all: ignore(options).add(this.texts),
      rooted: ignore(options).add(this.texts.filter((text) => /^!?\//.test(text))),
    };
    const named = (name: Bytes): string => toText(name) + (isFolder ? "/" : "");
    const absolute = named(path.replace(/^\//, ""));
    if (!isWithin(path, this.root)) return this.matchers.all.ignores(absolute);
    const { ignored, unignored } = this.matchers.all.test(named(nameWithin(path, this.root)));
    return ignored || (!unignored && this.matchers.rooted.ignores(absolute));
  }

  leadsThrough(folder: DiskPath): boolean {
    const starts = [`${toText(nameWithin(folder, this.root))}/`, `${toText(folder).slice(1)}/`];
    return this.texts.some((text) => starts.some((start) => text.replace(/^\//, "").startsWith(start)));
  }
}
