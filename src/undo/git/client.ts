import type { Repository } from "../../store/snapshot-format.ts";
import { type Bytes, follow, locate, toBytes, toText } from "../../system/byte-paths.ts";
import { UserError } from "../../system/errors.ts";
import { type HelperOptions, type HelperResult, itemsOf, runHelper } from "../../system/helper-program.ts";

/** Settings through which a repository could have a program run, or change the output that is read here. */
const SETTINGS = ["core.fsmonitor=", "core.hooksPath=/dev/null", "core.quotePath=true", "log.showSignature=false"];
/** No protocol is allowed, so that a partial clone cannot start ssh or a remote helper to fetch an object. */
const ENVIRONMENT = { GIT_ALLOW_PROTOCOL: "none", GIT_NO_LAZY_FETCH: "1", GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C" };
const LOCATING = /^GIT_(DIR|WORK_TREE|INDEX_FILE)$/;

type Streams = Pick<HelperOptions, "input" | "outputTo">;

/** Runs git's plumbing in one repository, such that git runs no other program. */
export class Git {
  private settings: [key: Bytes, value: Bytes][] | undefined;
  /** For each run. */
  timeoutMs: number | undefined;

  constructor(
    readonly repository: Repository,
    private readonly cwd: Bytes = repository.workTree,
    private readonly flags: readonly Bytes[] = [],
  ) {}

  /** The repository that git would use with these options and variables; undefined if there is none. */
  static find(cwd: Bytes, options: readonly Bytes[], variables: ReadonlyMap<string, Bytes>): Git | undefined {
    const env = environment([...variables].filter(([name]) => LOCATING.test(name)));
    const place = (question: string): Bytes | undefined => {
      const { ok, output } = runHelper(["git", ...options, "rev-parse", question], { cwd, env });
      return ok ? output.slice(0, -1) : undefined;
    };
    const gitDir = place("--absolute-git-dir");
    if (!gitDir) return undefined;
    const workTree = follow(cwd, place("--show-toplevel") || gitDir) ?? gitDir;
    const indexFile = locate(workTree, toBytes(env.GIT_INDEX_FILE ?? ""));
    const flags = options.filter((option) => option.endsWith("-pathspecs"));
    return new Git({ gitDir, workTree, indexFile }, cwd, flags);
  }

  /** The same repository, with paths counted from its top. */
  atRoot(): Git {
    return Object.assign(new Git(this.repository), { settings: this.settings, timeoutMs: this.timeoutMs });
  }

  /** The output; throws if git fails. */
  run(args: readonly Bytes[], streams: Streams = {}): Bytes {
    const { ok, output, error } = this.call(args, streams);
    if (!ok) throw new UserError(`git ${args[0]} failed: ${error}`);
    return output;
  }

  /** The output without its last newline; undefined if git fails. */
  attempt(args: readonly Bytes[]): Bytes | undefined {
    const { ok, output } = this.call(args, {});
    return ok ? output.replace(/\n$/, "") : undefined;
  }

  /** The id of the object that a name stands for. */
  resolve(name: Bytes): string | undefined {
    return name.startsWith("-") ? undefined : this.attempt(["rev-parse", "--quiet", "--verify", name]);
  }

  /** Whether any filter is configured, such as that of LFS. */
  hasFilters = (): boolean => filtersOff(this.readSettings()).length > 0;

  /** Such as which upstream a branch has, as they were when this first ran git. */
  branchSettings = (): [Bytes, Bytes][] => this.readSettings().filter(([key]) => /^branch\..*\./s.test(key));

  private readSettings(): [Bytes, Bytes][] {
    this.settings ??= itemsOf(this.start(["config", "-z", "--list"], { cwd: "/" }).output).map((setting) => {
      const [key = "", value = "true"] = setting.split(/\n(.*)/s, 2);
      return [key, value];
    });
    return this.settings;
  }

  private call(args: readonly Bytes[], streams: Streams): HelperResult {
    const settings = [...SETTINGS, ...filtersOff(this.readSettings())].flatMap((setting) => ["-c", setting]);
    return this.start([...this.flags, ...settings, ...args], { cwd: this.cwd, ...streams });
  }

  private start(args: readonly Bytes[], options: HelperOptions): HelperResult {
    const { gitDir, workTree, indexFile } = this.repository;
    const place = [`--git-dir=${gitDir}`, ...(workTree === gitDir ? [] : [`--work-tree=${workTree}`])];
    const env = { ...environment([]), GIT_INDEX_FILE: indexFile && toText(indexFile) };
    return runHelper(["git", "--no-pager", ...place, ...args], { env, timeoutMs: this.timeoutMs, ...options });
  }
}

function environment(variables: readonly [string, Bytes][]): Record<string, string | undefined> {
  const own = Object.fromEntries(variables.map(([name, value]) => [name, toText(value)]));
  // GIT_CONFIG would make `git config` list another file than the one that holds the filters.
  return { ...process.env, ...own, ...ENVIRONMENT, GIT_CONFIG: undefined };
}

/** Comparing a file with the index would run its clean filter. */
function filtersOff(settings: readonly [Bytes, Bytes][]): Bytes[] {
  const names = new Set(settings.flatMap(([key]) => /^(filter\..*)\.[^.]+$/s.exec(key)?.[1] ?? []));
  if ([...names].some((name) => name.includes("="))) throw new UserError("a git filter has `=` in its name");
  return [...names].flatMap((name) =>
    ["clean=", "smudge=", "process=", "required=false"].map((key) => `${name}.${key}`),
  );
}
