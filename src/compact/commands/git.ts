import type { Call } from "../../command/call.ts";
import { gitArguments } from "../../command/git.ts";
import type { Format } from "../core/format.ts";
import { GENERATED_FILE, hashShownBy } from "../git/arguments.ts";
import { LISTS_PATHS } from "./files.ts";
import type { CommandRule } from "./rule.ts";

/** Layouts of the caller's own, in which a file's or a message's lines can pass for git's. */
const OWN_LAYOUT =
  /^(?:-z$|--(?:format|pretty=(?!oneline)|word-diff|color-words|line-prefix|output-|ext-diff|binary|full-index))/;
/** `HEAD:path` prints a file. */
const NAMES_A_BLOB = /^(?!-|:[(!^/]).*:/;

const subcommand =
  (names: string, accepts: (args: string[]) => boolean = () => true) =>
  ({ args }: Call): boolean => {
    const [name = "", ...rest] = gitArguments(args);
    return names.split(" ").includes(name) && accepts(rest);
  };
const none = (pattern: RegExp) => (args: string[]) => !args.some((arg) => pattern.test(arg));
const some = (pattern: RegExp) => (args: string[]) => args.some((arg) => pattern.test(arg));

const status = async (): Promise<Format> => (await import("../git/status.ts")).gitStatus;
const reports = async (): Promise<Format[]> => [(await import("../git/reports.ts")).gitReports, await status()];

const HISTORY = [
  subcommand("log diff", none(OWN_LAYOUT)),
  subcommand("show", (args) => none(OWN_LAYOUT)(args) && none(NAMES_A_BLOB)(args)),
  subcommand("stash", (args) => args[0] === "show" && none(OWN_LAYOUT)(args)),
];
const LISTS_FILES = [
  subcommand("ls-files", none(/^(?:-[a-z]*[zstuvf]|--(?:stage|unmerged|eol|debug|format))/)),
  subcommand("ls-tree", (args) => args.includes("--name-only") && !args.includes("-z")),
];
/** Only calls that open no editor and ask no questions. */
const CHANGES = [
  subcommand("commit", (args) => some(/^(?:-[a-z]*[mF]|--(?:message|file|no-edit))/)(args) && none(INTERACTIVE)(args)),
  subcommand("merge rebase cherry-pick", (args) => none(INTERACTIVE)(args)),
  subcommand("stash", ([action]) => action === "pop" || action === "apply"),
];
const INTERACTIVE = /^(?:-[aqnsv]*[eip]|--(?:edit|interactive|patch|continue|show-current-patch))/;

export const GIT_RULES: readonly CommandRule[] = [
  {
    id: "git.status",
    programs: ["git"],
    when: subcommand("status"),
    formats: async () => [await status()],
    exact: true,
  },
  {
    id: "git.history",
    programs: ["git"],
    when: (call) => HISTORY.some((covers) => covers(call)),
    formats: async () => [
      (await import("../git/show.ts")).exactBlob,
      (await import("../git/diff.ts")).gitDiff,
      (await import("../git/log.ts")).gitLog,
      (await import("../git/stat.ts")).diffStat,
    ],
    exact: true,
    // Behind a pipe the options are unknown, so there must be none that the formats would heed or be lost by.
    recognisable: ({ args }) =>
      hashShownBy(gitArguments(args)) === undefined &&
      gitArguments(args).every((arg) =>
        arg.startsWith("-")
          ? /^(?:--|-[pnw]|-[nU]?\d+|--(?:cached|staged|all|follow|no-merges|(?:author|since|grep)=.*))$/.test(arg)
          : !arg.includes("*") && !GENERATED_FILE.test(arg),
      ),
  },
  {
    id: "git.files",
    programs: ["git"],
    when: (call) => LISTS_FILES.some((covers) => covers(call)),
    ...LISTS_PATHS,
  },
  { id: "git.transfer", programs: ["git"], when: subcommand("push pull fetch clone"), formats: reports },
  { id: "git.change", programs: ["git"], when: (call) => CHANGES.some((covers) => covers(call)), formats: reports },
  {
    id: "git.blame",
    programs: ["git"],
    when: subcommand("blame", none(/^(?:-p$|--(?:line-porcelain|incremental))/)),
    formats: async () => [(await import("../git/blame.ts")).gitBlame],
    exact: true,
    recognisable: () => true,
  },
];
