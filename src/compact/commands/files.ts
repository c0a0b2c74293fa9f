import type { Call } from "../../command/call.ts";
import { gitArguments } from "../../command/git.ts";
import type { Format } from "../core/format.ts";
import { printsData } from "./kinds.ts";
import type { CommandRule } from "./rule.ts";
import { readSearch, type Search } from "./search-options.ts";

const SEARCHERS = ["grep", "egrep", "fgrep", "rg", "git"];

const paths = async (): Promise<Format[]> => [(await import("../files/paths.ts")).pathList];

const onlyOptions =
  (allowed: RegExp) =>
  ({ args }: Call): boolean =>
    args.every((arg) => !arg.startsWith("-") || allowed.test(arg));

/** A search of files, not of a pipe, that prints lines for a reader. */
const searching =
  (accepts: (search: Search) => boolean) =>
  (call: Call): boolean => {
    if (call.program === "git" && gitArguments(call.args)[0] !== "grep") return false;
    const search = readSearch(call);
    const plain = !["q", "z", "c", "O", "vimgrep", "replace"].some((option) => search.options.has(option));
    return plain && (search.recursive || search.operands.length > 0) && accepts(search);
  };

/** For a command that prints one path on each line. */
export const LISTS_PATHS = {
  formats: paths,
  exact: true,
  alone: true,
  recognisable: () => true,
  listsLines: true,
} satisfies Partial<CommandRule>;

export const FILE_RULES: readonly CommandRule[] = [
  {
    id: "files.ls",
    programs: ["ls"],
    when: ({ args }) => args.some((arg) => /^-[a-zA-Z]*l/.test(arg)),
    formats: async () => [(await import("../files/long-listing.ts")).longListing],
    exact: true,
    recognisable: () => true,
  },
  {
    id: "files.names",
    programs: ["ls"],
    when: onlyOptions(/^-[aAdFprRSt]+$/),
    formats: async () => [(await import("../files/names.ts")).nameList],
    exact: true,
    alone: true,
    recognisable: () => true,
    listsLines: true,
  },
  {
    id: "files.find",
    programs: ["find"],
    when: (call) => !printsData(call) && !call.args.some((arg) => /^-(?:delete|ls|fprint|fls)/.test(arg)),
    ...LISTS_PATHS,
  },
  {
    id: "files.tree",
    programs: ["tree"],
    when: onlyOptions(/^(?:-[adFILP]+\d*|--(?:dirsfirst|gitignore|noreport|prune))$/),
    formats: async () => [(await import("../files/tree.ts")).tree],
    exact: true,
    alone: true,
  },
  {
    id: "files.search-names",
    programs: SEARCHERS,
    when: searching(({ options }) => options.has("l")),
    ...LISTS_PATHS,
  },
  {
    id: "files.search",
    programs: SEARCHERS,
    when: searching(() => true),
    formats: async () => [(await import("../files/search.ts")).searchResults],
    exact: true,
    alone: true,
    // With a number before it, no line of a file can pass for another tool's.
    recognisable: searching(({ options, recursive }) => recursive && options.has("n") && !options.has("C")),
    listsLines: true,
  },
];
