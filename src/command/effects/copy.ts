import { hasAny, lastValue, readArguments } from "../flags.ts";

/** What `mv` and `cp` put where. */
export interface Copy {
  kind: "move" | "copy";
  sources: string[];
  target: string;
  /** Undefined if what is at the target decides. */
  targetIsFolder: boolean | undefined;
  /** It may replace a file that is there. */
  replaces: boolean;
  recursive: boolean;
  /** Each source goes below the target with its whole path. */
  keepsParents: boolean;
  /** No option could make it keep a file that it would otherwise replace. */
  isCertain: boolean;
}

const OPTIONS = [
  ["target-directory t=", "no-target-directory T", "suffix S=", "no-clobber n", "force f", "interactive i"],
  ["recursive r", "recursive R", "archive a", "parents", "sparse=", "no-preserve=", "update?", "verbose v"],
].flat();

export function readCopy(args: readonly string[], program: string): Copy {
  const read = readArguments(args, { options: OPTIONS });
  const folder = lastValue(read, "target-directory");
  const keepsAll = hasAny(read, "no-clobber") && !hasAny(read, "force", "interactive");
  return {
    kind: program === "mv" ? "move" : "copy",
    sources: folder ? read.operands : read.operands.slice(0, -1),
    target: folder || (read.operands.at(-1) ?? ""),
    targetIsFolder: hasAny(read, "no-target-directory") ? false : folder ? true : undefined,
    replaces: !keepsAll && !hasAny(read, "help", "version"),
    recursive: hasAny(read, "recursive", "archive"),
    keepsParents: hasAny(read, "parents"),
    isCertain: [...read.options.keys()].every((name) => /^(force|verbose|(no-)?target-directory)$/.test(name)),
  };
}
