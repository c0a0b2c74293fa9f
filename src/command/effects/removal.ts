import { type Arguments, hasAny, readArguments } from "../flags.ts";

/** What `rm`, `unlink`, `rmdir` and `shred` take away. */
export interface Removal {
  kind: "remove";
  paths: string[];
  takesFiles: boolean;
  takesFolders: "none" | "empty" | "all";
  /** It is sure to remove the names, and does not write to the files. */
  onlyUnlinks: boolean;
}

const RM = ["recursive r", "recursive R", "dir d", "interactive?", "one-file-system x"];
const SHRED = ["iterations n=", "size s=", "random-source=", "remove?"];

const pathsOf = (read: Arguments): string[] => (hasAny(read, "help", "version") ? [] : read.operands);

export function readRm(args: readonly string[]): Removal {
  const read = readArguments(args, { options: RM });
  const takesFolders = hasAny(read, "recursive") ? "all" : hasAny(read, "dir") ? "empty" : "none";
  // An unknown option may make rm fail, or wipe the file as -P does.
  const onlyUnlinks = [...read.options.keys()].every((name) => /^(recursive|dir|f|force|v|verbose)$/.test(name));
  return { kind: "remove", paths: pathsOf(read), takesFiles: true, takesFolders, onlyUnlinks };
}

export function readRmdir(args: readonly string[]): Removal {
  const paths = pathsOf(readArguments(args, { options: [] }));
  return { kind: "remove", paths, takesFiles: false, takesFolders: "empty", onlyUnlinks: true };
}

export function readShred(args: readonly string[]): Removal {
  const paths = pathsOf(readArguments(args, { options: SHRED }));
  return { kind: "remove", paths, takesFiles: true, takesFolders: "none", onlyUnlinks: false };
}
