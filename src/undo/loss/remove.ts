import { hasAny, readArguments } from "../../command/flags.ts";
import { type Bytes, ifReachable, locate, namesIn, statsOf } from "../../system/byte-paths.ts";
import { type Loss, NO_LOSS, type Target } from "./loss.ts";

const OPTIONS = ["recursive r", "recursive R", "dir d", "interactive?", "one-file-system x"];

/** `rm` and `unlink`. */
export function removeLoss(args: readonly Bytes[], cwd: Bytes): Loss {
  const read = readArguments(args, { options: OPTIONS });
  if (hasAny(read, "help", "version")) return NO_LOSS;
  const recursive = hasAny(read, "recursive");
  // An unknown option may make rm fail, or wipe the file as -P does.
  const unlinked = [...read.options.keys()].every((name) => /^(recursive|dir|f|force|v|verbose)$/.test(name));
  const files = read.operands.flatMap((operand): Target[] => {
    // rm refuses `.` and `..`.
    const path = /(^|\/)\.\.?\/*$/.test(operand) ? undefined : locate(cwd, operand);
    const stats = path && statsOf(path);
    if (!path || !stats) return [];
    if (!stats.isDirectory()) return operand.endsWith("/") ? [] : [{ path, unlinked }];
    const goes = recursive || (hasAny(read, "dir") && ifReachable(() => namesIn(path))?.length === 0);
    return goes ? [{ path, recursive, unlinked }] : [];
  });
  return { files };
}
