import type { Call } from "../../command/call.ts";
import { gitArguments } from "../../command/git.ts";

const names = (list: string): Set<string> => new Set(list.split(" "));

const READERS = names(
  "cat tac nl head tail sed awk gawk less more bat batcat cut sort uniq tr rev paste join comm column fold fmt expand " +
    "od xxd hexdump strings base64 zcat bzcat xzcat gzip gunzip tar unzip dd iconv jq yq json.tool diff cmp " +
    "grep egrep fgrep rg ag ack xargs tee curl wget echo printf printenv env git gh kubectl ssh sqlite3 psql",
);
const INTERPRETERS = names("python node bun deno ruby perl php sh bash zsh");
const QUIET = names(
  "cd pushd popd export unset set source . true false : test [ sleep wait exit echo printf pwd which date " +
    "mkdir rmdir touch rm mv cp ln chmod",
);
const QUIET_GIT = names("add rm mv restore reset stash checkout switch commit apply branch");

/** What it prints may be a file's content or data, which stays exact unless a rule knows better. */
export function printsData({ program, args }: Call): boolean {
  if (READERS.has(program)) return true;
  if (program === "find") return args.some((arg) => /^-(exec|ok|printf|print0)/.test(arg));
  // Code on the command line or on stdin is as often a one-off file reader as anything else.
  return INTERPRETERS.has(program) && (args.length === 0 || args.some((arg) => /^(-|-[a-z]?[cep]|--eval)$/.test(arg)));
}

/** It prints next to nothing, so it does not decide how the rest of a line's output is treated. */
export function isQuiet({ program, args }: Call): boolean {
  if (program === "git") return QUIET_GIT.has(gitArguments(args)[0] ?? "");
  return QUIET.has(program) || program === "" || (program === "sed" && args.some((arg) => arg.startsWith("-i")));
}

/** The caller asked for a format meant for programs, or for the program's own help. */
export function wantsPlainOutput({ args }: Call): boolean {
  return args.some((arg) => /^(--(json|porcelain|null|help|version)(=.*)?|--[\w-]+=(json|yaml|xml|csv)\w*)$/.test(arg));
}

/** The last stages of a pipeline that are compacted for the sake of the program that feeds them. */
const RELAY_NAMES = ["head", "tail", "cat", "tee"];

/** It passes on some or all of the lines on its stdin, each unchanged, and reads no file. */
export function isRelay({ program, args }: Call): boolean {
  if (program === "tee") return true;
  if (program === "grep")
    return args.filter((arg) => !/^-[EFivw]+$/.test(arg)).length === 1 && args.some((arg) => arg[0] !== "-");
  if (program === "sort") return args.every((arg) => /^-[fnruV]+$/.test(arg));
  if (program === "cat") return args.length === 0;
  return RELAY_NAMES.includes(program) && /^(-n ?[+-]?\d+|--lines[= ][+-]?\d+|-\d+)?$/.test(args.join(" "));
}

/** A relay that sorts lines or picks some out. What it prints is a report no more, and every line of it is wanted. */
export const rearranges = ({ program, args }: Call): boolean =>
  program === "sort" || (program === "grep" && !args.some((arg) => /^-\w*v\w*$/.test(arg)));
