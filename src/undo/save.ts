import type { Line } from "../command/line.ts";
import type { Config } from "../config/config.ts";
import { type Bytes, follow, toBytes } from "../system/byte-paths.ts";
import { maskCredentials } from "../system/credentials.ts";
import { messageOf } from "../system/errors.ts";
import { saveAsStep } from "./begin.ts";
import { projectOf } from "./history.ts";
import { lossOf } from "./loss/command.ts";
import { lineLoss } from "./loss/line.ts";
import { Denied, type Inspect, type Loss, siteAt } from "./loss/loss.ts";

export const LONGEST_LABEL = 200;
/** A comment, so that the line runs, and is judged by the agent, as it would be without it. */
export const GO_ON = "# rtk:no-backup";

/** A command as a step shows it. It is masked before it is cut, since half of a credential may not look like one. */
export function labelOf(command: string): string {
  const masked = maskCredentials(command.slice(0, 20 * LONGEST_LABEL));
  return masked.length > LONGEST_LABEL ? `${masked.slice(0, LONGEST_LABEL)}...` : masked;
}

export function refusalText(command: string, error: unknown, wayOn: string): string {
  if (error instanceof Denied) return messageOf(error);
  return [
    `rtk: did not run \`${command}\`, because no backup could be made: ${messageOf(error)}.`,
    `If the user agrees that it cannot be undone, ${wayOn} and run it again.`,
  ].join("\n");
}

/** Backs up what a command would destroy, as a step of its own. If it must not run, says why and how to go on. */
export function save(line: string, cwd: Bytes, settings: Config["undo"], findLoss: () => Loss): string | undefined {
  const command = labelOf(line);
  try {
    saveAsStep({ kind: "save", command, cwd }, settings, projectOf(cwd), findLoss());
    return undefined;
  } catch (error) {
    return refusalText(command, error, "leave rtk out of the line");
  }
}

/** The same for a whole line. */
export function saveLine(line: Line, folder: string, settings: Config["undo"], inspect: Inspect): string | undefined {
  const cwd = follow("/", toBytes(folder));
  return cwd && save(line.text, cwd, settings, () => lineLoss(line, siteAt(cwd, inspect), lossOf));
}
