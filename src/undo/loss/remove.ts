import type { Removal } from "../../command/effects/removal.ts";
import { type Bytes, ifReachable, locate, namesIn, statsOf } from "../../system/byte-paths.ts";
import type { Loss, Target } from "./loss.ts";

export function removeLoss({ paths, takesFiles, takesFolders, onlyUnlinks: unlinked }: Removal, cwd: Bytes): Loss {
  const recursive = takesFolders === "all";
  const files = (takesFiles ? paths : []).flatMap((operand): Target[] => {
    // rm refuses `.` and `..`.
    const path = /(^|\/)\.\.?\/*$/.test(operand) ? undefined : locate(cwd, operand);
    const stats = path && statsOf(path);
    if (!path || !stats) return [];
    if (!stats.isDirectory()) return operand.endsWith("/") ? [] : [{ path, unlinked }];
    const goes = recursive || (takesFolders === "empty" && ifReachable(() => namesIn(path))?.length === 0);
    return goes ? [{ path, recursive, unlinked }] : [];
  });
  return { files };
}
