import { type Call, gitArguments } from "../../shell/wrappers.ts";
import type { CommandRule } from "./rule.ts";

const subcommand =
  (...names: string[]) =>
  ({ args }: Call): boolean =>
    names.includes(gitArguments(args)[0] ?? "");

export const GIT_RULES: readonly CommandRule[] = [
  { id: "git.status", programs: ["git"], when: subcommand("status"), exact: true },
  { id: "git.history", programs: ["git"], when: subcommand("log", "show", "diff"), exact: true },
  { id: "git.transfer", programs: ["git"], when: subcommand("push", "pull", "fetch") },
];
