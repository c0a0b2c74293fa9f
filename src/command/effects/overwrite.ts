import { hasAny, readArguments } from "../flags.ts";

/** Files or devices that a program writes over in place. */
export interface Overwrite {
  kind: "overwrite";
  paths: string[];
}

const WIPEFS = ["all a", "offset o=", "no-act n", "types t=", "output O="];
/** With the options whose attached value may hold a `z` or an `o`. */
const SGDISK = ["zap z", "zap-all Z", "clear o", "change-name c=", "attributes A=", "backup b=", "load-backup l="];

export const filesOverwrittenBy = (args: readonly string[], program: string): Overwrite => ({
  kind: "overwrite",
  paths: pathsOf(args, program),
});

function pathsOf(args: readonly string[], program: string): string[] {
  switch (program) {
    case "dd":
      return args.filter((arg) => arg.startsWith("of=")).map((arg) => arg.slice(3));
    case "truncate":
      return readArguments(args, { options: ["size s=", "reference r="] }).operands;
    case "wipefs": {
      const read = readArguments(args, { options: WIPEFS });
      return hasAny(read, "all", "offset") && !hasAny(read, "no-act") ? read.operands : [];
    }
    case "sgdisk": {
      const read = readArguments(args, { options: SGDISK });
      return hasAny(read, "zap", "zap-all", "clear") ? read.operands : [];
    }
    default:
      return readArguments(args, { options: [] }).operands;
  }
}
