import { type Bytes, follow, onDisk, statsOf, toText } from "../../system/byte-paths.ts";
import { msLeftFor, type Work } from "../../system/deadline.ts";
import { type DiskPath, diskPath } from "../../system/disk-path.ts";
import { UserError } from "../../system/errors.ts";
import { readFileSync } from "../../system/fs.ts";
import { type HelperOptions, type HelperResult, itemsOf, runHelper } from "../../system/helper-program.ts";

/** Settings through which a repository could have a program run, or change the output that is read here. */
const SETTINGS = ["core.fsmonitor=", "core.hooksPath=/dev/null", "core.quotePath=true", "log.showSignature=false"];
const ENVIRONMENT = {
  // No protocol is allowed, so that a partial clone cannot start ssh or a remote helper to fetch an object.
  GIT_ALLOW_PROTOCOL: "none",
  GIT_NO_LAZY_FETCH: "1",
  GIT_OPTIONAL_LOCKS: "0",
  LC_ALL: "C",
  // With this one, `git config` would list another file than the one that holds the filters.
  GIT_CONFIG: undefined,
  GIT_COMMON_DIR: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_OBJECT_DIRECTORY: undefined,
};
const LOCATING = /^GIT_(DIR|WORK_TREE)$/;
/** Where the settings named `SECTION.NAME.*` have git run a program, and what turns that off. */
const TURNING_OFF = new Map([
  ["filter", ["clean=", "smudge=", "process=", "required=false"]],
  ["hook", ["event=", "enabled=false"]],
]);

export interface GitPlaces {
  gitDir: DiskPath;
  /** None for a bare repository. */
  workTree?: DiskPath | undefined;
}

export interface GitOptions {
  /** Which of the hook's deadlines holds. */
  work?: Work;
  /** More folders of objects to read from. */
  alternates?: readonly Bytes[];
  cwd?: Bytes;
  flags?: readonly Bytes[];
}

type Streams = Pick<HelperOptions, "input" | "outputTo">;

/** Runs git's plumbing in one repository, such that git runs no other program. */
export class Git {
  private switches: Bytes[] | undefined;

  constructor(
    readonly places: GitPlaces,
    private readonly options: GitOptions = {},
  ) {}

  /** The repository that git would use with these options and variables; undefined if there is none. */
  static find(cwd: Bytes, options: readonly Bytes[], variables: ReadonlyMap<string, Bytes>): Git | undefined {
    const locating = [...variables].flatMap(([name, value]) => (LOCATING.test(name) ? [[name, toText(value)]] : []));
    const env = { ...process.env, ...Object.fromEntries(locating), ...ENVIRONMENT };
    const argv = ["git", ...options, "rev-parse", "--absolute-git-dir", "--show-toplevel"];
    const [gitDir, top] = itemsOf(runHelper(argv, { cwd, env, timeoutMs: msLeftFor("naming") }).output, "\n");
    const workTree = top && follow(cwd, top);
    const flags = options.filter((option) => option.endsWith("-pathspecs"));
    const places = gitDir && { gitDir: diskPath(gitDir), workTree: workTree ? diskPath(workTree) : undefined };
    return places ? new Git(places, { cwd, flags, work: "naming" }) : undefined;
  }

  /** The same repository, run another way. */
  with(options: GitOptions): Git {
    return Object.assign(new Git(this.places, { ...this.options, ...options }), { switches: this.switches });
  }

  /** The output; throws if git fails. */
  run(args: readonly Bytes[], streams: Streams = {}): Bytes {
    const { ok, output, error } = this.call(args, streams);
    if (!ok) throw new UserError(`git ${args[0]} failed: ${error}`);
    return output;
  }

  /** The output without its last newline; undefined if git fails. */
  attempt(args: readonly Bytes[], streams: Streams = {}): Bytes | undefined {
    const { ok, output } = this.call(args, streams);
    return ok ? output.replace(/\n$/, "") : undefined;
  }

  /** Whether any filter is configured, such as that of LFS. */
  hasFilters(): boolean {
    return this.readSwitches().some((setting) => setting.startsWith("filter."));
  }

  /** A bare repository here is rtk's own, in which no command that is run has a filter or a hook. */
  private readSwitches(): Bytes[] {
    this.switches ??= this.places.workTree
      ? programsOff(itemsOf(this.start(["config", "-z", "--list", "--name-only"], {}).output))
      : [];
    return this.switches;
  }

  private call(args: readonly Bytes[], streams: Streams): HelperResult {
    const settings = [...SETTINGS, ...this.readSwitches()].flatMap((setting) => ["-c", setting]);
    return this.start([...(this.options.flags ?? []), ...settings, ...args], streams);
  }

  private start(args: readonly Bytes[], streams: Streams): HelperResult {
    const { gitDir, workTree } = this.places;
    const { work = "comparing", alternates = [], cwd = workTree ?? "/" } = this.options;
    const place = [`--git-dir=${gitDir}`, ...(workTree ? [`--work-tree=${workTree}`] : [])];
    const env = { ...process.env, ...ENVIRONMENT, GIT_ALTERNATE_OBJECT_DIRECTORIES: pathList(alternates) };
    return runHelper(["git", "--no-pager", ...place, ...args], { cwd, env, timeoutMs: msLeftFor(work), ...streams });
  }
}

/** Quoted as in C, since a path may hold the separator or bytes that are not UTF-8. */
function pathList(paths: readonly Bytes[]): string | undefined {
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  const separator = process.platform === "win32" ? ";" : ":";
  return paths.map((path) => `"${path.replace(/[^\w/.-]/g, octal)}"`).join(separator) || undefined;
}

function programsOff(keys: readonly Bytes[]): Bytes[] {
  const groups = new Set(keys.flatMap((key) => /^((?:filter|hook)\..*)\.[^.]+$/s.exec(key)?.[1] ?? []));
  return [...groups].flatMap((group) => {
    if (group.includes("=")) throw new UserError("a git filter or hook has `=` in its name");
    return (TURNING_OFF.get(group.split(".")[0] ?? "") ?? []).map((setting) => `${group}.${setting}`);
  });
}

export interface RepositoryPlaces extends GitPlaces {
  workTree: DiskPath;
  /** Where the objects and refs are. It differs from `gitDir` in a linked worktree. */
  commonDir: DiskPath;
}

/** The repository that has this folder as its top, found without running git. */
export function repositoryAt(workTree: DiskPath): RepositoryPlaces | undefined {
  const pointedTo = (folder: Bytes, name: Bytes): Bytes | undefined => {
    const path = follow(folder, name);
    if (!path || !statsOf(path)?.isFile()) return path;
    return follow(folder, readFileSync(onDisk(path), "latin1").replace(/^gitdir: |\r?\n$/g, ""));
  };
  const gitDir = pointedTo(workTree, ".git");
  if (!gitDir) return undefined;
  return { workTree, gitDir: diskPath(gitDir), commonDir: diskPath(pointedTo(gitDir, "commondir") ?? gitDir) };
}

export function isLinkedWorktree(folder: DiskPath): boolean {
  const places = repositoryAt(folder);
  return places !== undefined && places.gitDir !== places.commonDir;
}

export const asLines = (items: readonly string[]): string => items.map((item) => `${item}\n`).join("");
