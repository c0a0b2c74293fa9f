import type { Line } from "../command/line.ts";
import type { Config } from "../config/config.ts";
import { logError } from "../store/error-log.ts";
import { pruneSnapshots } from "../store/snapshots.ts";
import type { Bytes } from "../system/byte-paths.ts";
import { follow, toBytes, toText } from "../system/byte-paths.ts";
import { messageOf } from "../system/errors.ts";
import { lossOf } from "../undo/loss/command.ts";
import { lineLoss } from "../undo/loss/line.ts";
import type { Loss, Site } from "../undo/loss/loss.ts";
import { takeSnapshot } from "../undo/snapshot/take.ts";
import { refusalOf } from "./guard/check.ts";

export const LONGEST_LABEL = 200;

class Denial extends Error {}

/** One snapshot of a whole line, taken from the hook. */
export function saveLine(line: Line, cwd: string, config: Config): string | undefined {
  const folder = follow("/", toBytes(cwd));
  return folder && save(line.text, folder, config, (site) => lineLoss(line, site, lossOf));
}

/** Backs up what a command would destroy. If the command must not run, says why and how to go on. */
export function save(line: string, cwd: Bytes, config: Config, lossAt: (site: Site) => Loss): string | undefined {
  const command = line.length > LONGEST_LABEL ? `${line.slice(0, LONGEST_LABEL)}...` : line;
  // Whether the guard is on was settled where the model has no say.
  const env = { ...process.env, RTK_SAFE_COMMANDS: "1" };
  const inspect = (words: readonly Bytes[], folder: Bytes): void => {
    const denial = refusalOf(words.map(toText), { cwd: toText(folder), env, guard: config.guard });
    if (denial) throw new Denial(denial);
  };
  try {
    const loss = lossAt({ cwd, assignments: [], input: () => "", inspect });
    const area = takeSnapshot(loss, { command, cwd, settings: config.undo })?.area;
    if (area) prune(area, config);
    return undefined;
  } catch (error) {
    if (error instanceof Denial) return error.message;
    return [
      `rtk: did not run \`${command}\`, because no backup could be made: ${messageOf(error)}.`,
      "Mend that (`rtk undo --purge` frees the space of old backups) and try again, or ask the user to run the command.",
    ].join("\n");
  }
}

function prune(area: string, config: Config): void {
  try {
    pruneSnapshots(area, config.undo);
  } catch (error) {
    // Housekeeping must not stop the command; the next save tries again.
    logError("clearing out old data", error);
  }
}
