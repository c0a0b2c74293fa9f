import { hasAny, readArguments } from "../flags.ts";

/** What `chmod`, `chown` and `chgrp` change. */
export interface PermissionChange {
  kind: "permissions";
  of: "mode" | "owner";
  /** The new mode or owner is among them, since a mode such as `-x` cannot be told from an option. */
  paths: string[];
  recursive: boolean;
}

export function readPermissionChange(args: readonly string[], program: string): PermissionChange {
  const read = readArguments(args, { options: ["recursive R", "reference=", "from="] });
  const of = program === "chmod" ? "mode" : "owner";
  return { kind: "permissions", of, paths: read.operands, recursive: hasAny(read, "recursive") };
}
