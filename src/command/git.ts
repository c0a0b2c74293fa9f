import { type Arguments, readArguments } from "./flags.ts";

const GLOBAL_OPTIONS = ["chdir C=", "config c=", "git-dir=", "work-tree=", "namespace=", "config-env=", "attr-source="];

/** Git's global options, such as `-C dir`. The operands are the subcommand and what follows it. */
export const readGitOptions = (args: readonly string[]): Arguments =>
  readArguments(args, { options: GLOBAL_OPTIONS, inOrder: true });

export const gitArguments = (args: readonly string[]): string[] => readGitOptions(args).operands;
