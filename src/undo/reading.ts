import { hasAny, readArguments } from "../command/flags.ts";
import { readGitOptions } from "../command/git.ts";
import { argvOf } from "../command/launchers.ts";
import type { Invocation, Line } from "../command/line.ts";
import { isKnown } from "../command/marks.ts";

type Check = (args: readonly string[]) => boolean;

const words = (text: string): Set<string> => new Set(text.split(" "));

/** These change no file, whatever their arguments. */
const READERS = words(
  ": [ [[ test true false echo printf cd pushd popd pwd export unset set local read shift exit return break continue wait " +
    "sleep type which whereis command printenv date whoami id uname hostname nproc uptime ps pgrep lsof df du free " +
    "ls cat tac head tail wc nl cut tr paste column comm join fold rev seq expr grep egrep fgrep diff cmp jq stat " +
    "basename dirname realpath readlink od hexdump strings md5sum sha1sum sha256sum shasum cksum",
);
const GIT_READERS = words(
  "status log diff show blame grep shortlog describe ls-files ls-tree ls-remote cat-file rev-parse rev-list merge-base " +
    "show-ref for-each-ref name-rev diff-tree check-ignore count-objects version",
);
/** These change the repository, unless they only list. */
const GIT_LISTS = new Map([
  ["branch", /^(-[arv]+|--(list|all|remotes|show-current|sort=.*))?$/],
  ["tag", /^(-l|--list|--sort=.*)?$/],
  ["remote", /^(-v|get-url|origin)?$/],
]);
const SYSTEM_PROGRAM = /^((\/usr)?\/bin\/)?[^/]*$/;
const HARMLESS_FILE = /^\/dev\/(null|std(out|err)|tty|fd\/\d)$/;
/** Scripts of sed that only print: addresses with `p`, `q` or `d`, and substitutions without `w` or `e`. */
const SED_ADDRESS = String.raw`(?:\+?\d+|\$|/(?:\\.|[^\\/])*/)`;
const SED_PRINTS = new RegExp(
  String.raw`^(?:\s*(?:${SED_ADDRESS}(?:,${SED_ADDRESS})?)?\s*(?:[pqd=]|s([/|#])(?:(?:\\.|(?!\1)[^\\])*\1){2}[gpiI\d]*)\s*(?:;|$))+$`,
);

const without =
  (pattern: RegExp): Check =>
  (args) =>
    !args.some((arg) => pattern.test(arg));

/** These change no file with some arguments. */
const CHECKS = new Map<string, Check>([
  ["rg", without(/^--(pre|hostname-bin)\b/)],
  ["tree", without(/^-\w*[oR]/)],
  ["file", without(/^(-\w*C|--c)/)],
  ["sort", without(/^(-[a-zA-Z]*o|--(o|compress))/)],
  ["uniq", (args) => args.filter((arg) => !/^-./.test(arg)).length < 2],
  ["awk", without(/^-[^Fv]|[>|@]|system/)],
  ["find", without(/^-(delete|rm|fprint|fls|exec|ok)/)],
  ["sed", sedOnlyPrints],
  ["git", gitOnlyReads],
  ["gh", ([, verb = ""]) => /^(view|list|diff|checks|status|watch)$/.test(verb)],
  ["rtk", ([name = ""]) => /^(recall|gain|explain|discover)$/.test(name)],
]);

/** Whether a line may change a file. Any program that is not known only to read may. */
export const mayWrite = (line: Line): boolean => line.problem !== undefined || writersOf(line).length > 0;

export function writersOf(line: Line): Invocation[] {
  const parents = new Set(line.invocations.map(({ parent }) => parent));
  // What these start is listed too, and judged by itself.
  const onlyStarts = (invocation: Invocation): boolean =>
    parents.has(invocation) && /^(xargs|rtk)$/.test(invocation.program);
  const pathIsSet = line.variables.has("PATH");
  return line.invocations.filter(
    (invocation) => pathIsSet || redirects(invocation) || !(onlyStarts(invocation) || onlyReads(invocation)),
  );
}

const redirects = ({ writes }: Invocation): boolean => writes.some((path) => !HARMLESS_FILE.test(path));

function onlyReads(invocation: Invocation): boolean {
  const { program, args, launchers, command, assignments } = invocation;
  const [name] = argvOf(invocation);
  if (name === undefined) return true;
  const setsPath = command?.assigned.includes("PATH") || assignments.some((text) => text.startsWith("PATH="));
  const plainlyStarted = launchers.every(({ kind }) => kind === "wrapper" || kind === "builtin");
  if (setsPath || !plainlyStarted || !SYSTEM_PROGRAM.test(name)) return false;
  const check = CHECKS.get(program);
  // Names that xargs adds, and words that only running would tell, could be options.
  return check ? invocation.parent?.program !== "xargs" && args.every(isKnown) && check(args) : READERS.has(program);
}

function sedOnlyPrints(args: readonly string[]): boolean {
  const read = readArguments(args, { options: ["expression e=", "file f=", "in-place i?"] });
  const scripts = read.options.get("expression") ?? read.operands.slice(0, 1);
  return (
    !hasAny(read, "file", "in-place", "I") && scripts.every((script) => script.length < 500 && SED_PRINTS.test(script))
  );
}

function gitOnlyReads(args: readonly string[]): boolean {
  const global = readGitOptions(args);
  const [name = "", ...rest] = global.operands;
  if (hasAny(global, "config", "config-env")) return false;
  if (GIT_READERS.has(name)) return without(/^(--output|--open|-O)/)(rest);
  if (name === "stash" || name === "worktree") return rest[0] === "list";
  const listing = GIT_LISTS.get(name);
  return listing !== undefined && rest.every((arg) => listing.test(arg));
}
