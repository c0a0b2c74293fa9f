import { basename, relative } from "node:path";
import type { Config } from "../config/config.ts";
import type { FileState, LeftOut } from "../store/step-format.ts";
import { type Bytes, toBytes, toText } from "../system/byte-paths.ts";
import { homeFolder, isWithin } from "../system/folders.ts";
import { realFolder } from "../system/project.ts";

/** The file by which tools such as cargo and pytest mark a folder as their cache. */
const CACHE_TAG = "CACHEDIR.TAG";
const CACHES = [
  ["node_modules", ".next", ".nuxt", ".turbo", ".parcel-cache"],
  ["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".venv"],
].flat();
const GENERATED =
  /(^|\/)(dist|build|out|target|obj|coverage|logs?|tmp|\.cache|\.gradle|test-results)(\/|$)|\.(o|a|so|d|class|pyc|log|pid|swp|tsbuildinfo|eslintcache|coverage|DS_Store)$/;

export const REASONS: Record<LeftOut, string> = {
  cache: "it can be regenerated",
  excluded: "undo.exclude names it",
  large: "it is too large",
  many: "it holds too many files",
  repository: "it is a repository of its own",
  room: "there was no room for a copy",
  time: "the checkpoint ran out of time",
  unreadable: "it cannot be read",
  busy: "it was being written to",
};

export const megabytes = (count: number): number => count * 2 ** 20;

/** Whether a path in a project is named like the output of a build or a test run. */
export const looksGenerated = (path: Bytes, project: Bytes): boolean => GENERATED.test(path.slice(project.length));

/** What the settings keep out of the store. */
export class Exclusions {
  private readonly skipped: Set<Bytes>;
  private readonly patterns: Bun.Glob[];

  constructor(
    private readonly project: Bytes,
    private readonly settings: Pick<Config["undo"], "skip" | "skipCaches" | "exclude">,
  ) {
    this.skipped = new Set([...settings.skip.map(toBytes), ...(settings.skipCaches ? CACHES : [])]);
    this.patterns = settings.exclude.flatMap(globsOf);
  }

  excludes(path: Bytes): boolean {
    if (this.patterns.length === 0) return false;
    const names = isWithin(path, this.project) ? [relative(this.project, path), path] : [path];
    return names.some((name) => this.patterns.some((pattern) => pattern.match(toText(name))));
  }

  /** A file's state, as left out if a pattern names it. */
  mark(path: Bytes, state: FileState): FileState {
    return state.kind === "file" && this.excludes(path) ? { ...state, leftOut: "excluded" } : state;
  }

  /** Why a folder is not looked into, if it is not. */
  ofFolder(path: Bytes, names: () => readonly Bytes[]): LeftOut | undefined {
    if (this.excludes(path)) return "excluded";
    const isCache = this.skipped.has(basename(path)) || (this.settings.skipCaches && names().includes(CACHE_TAG));
    return isCache ? "cache" : undefined;
  }
}

/** A name alone matches at any depth. With a slash it counts from the project, the root or `~`. */
function globsOf(pattern: string): Bun.Glob[] {
  const text = pattern.replace(/\/+$/, "").replace(/^~(?=\/)/, () => realFolder(homeFolder()));
  const anchored = text.includes("/") ? [text, text.replace(/^\.?\//, "")] : [`**/${text}`];
  return anchored.flatMap((glob) => [new Bun.Glob(glob), new Bun.Glob(`${glob}/**`)]);
}
