import { hasAny, readArguments } from "../flags.ts";
import { readGitOptions } from "../git.ts";
import { actionsOf, readFind } from "./find.ts";

type Check = (args: readonly string[]) => boolean;

const words = (text: string): Set<string> => new Set(text.split(" "));

/** These change no file, whatever their arguments. */
export const READERS = words(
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
export const READS_WITH = new Map<string, Check>([
  ["rg", without(/^--(pre|hostname-bin)\b/)],
  ["tree", without(/^-\w*[oR]/)],
  ["file", without(/^(-\w*C|--c)/)],
  ["sort", without(/^(-[a-zA-Z]*o|--(o|compress))/)],
  ["uniq", (args) => args.filter((arg) => !/^-./.test(arg)).length < 2],
  ["awk", without(/^-[^Fv]|[>|@]|system/)],
  ["find", (args) => actionsOf(readFind(args)).every(({ does }) => does === "print")],
  ["sed", sedOnlyPrints],
  ["git", gitOnlyReads],
  ["gh", ([, verb = ""]) => /^(view|list|diff|checks|status|watch)$/.test(verb)],
  ["rtk", rtkOnlyReads],
]);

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

function rtkOnlyReads([name = "", ...rest]: readonly string[]): boolean {
  if (name !== "undo" && name !== "redo")
    return /^(recall|gain|explain|discover|changes|show|blame|review)$/.test(name);
  const read = readArguments(rest, { options: ["file=", "to=", "format="] });
  return hasAny(read, "list", "dry-run") && !hasAny(read, "purge");
}
