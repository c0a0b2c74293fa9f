import type { Line } from "../command/line.ts";
import type { Config } from "../config/config.ts";
import { type Bytes, follow, toBytes, toText } from "../system/byte-paths.ts";
import { maskCredentials } from "../system/credentials.ts";
import { messageOf } from "../system/errors.ts";
import { saveAsStep } from "../undo/begin.ts";
import { projectOf } from "../undo/history.ts";
import { lossOf } from "../undo/loss/command.ts";
import { lineLoss } from "../undo/loss/line.ts";
import type { Loss, Site } from "../undo/loss/loss.ts";
import { refusalOf } from "./guard/check.ts";

export const LONGEST_LABEL = 200;
/** A comment, so that the line runs, and is judged by the agent, as it would be without it. */
export const GO_ON = "# rtk:no-backup";

class Denial extends Error {}

export const isDenial = (error: unknown): boolean => error instanceof Denial;

/** A command as a step shows it. It is masked before it is cut, since half of a credential may not look like one. */
export function labelOf(command: string): string {
  const masked = maskCredentials(command.slice(0, 20 * LONGEST_LABEL));
  return masked.length > LONGEST_LABEL ? `${masked.slice(0, LONGEST_LABEL)}...` : masked;
}

/** Where a line starts. Each command that globs, `find` or `xargs` turn out to run is shown to the guard. */
export function siteAt(cwd: Bytes, { guard }: Config): Site {
  // Whether the guard is on was settled where the model has no say.
  const env = { ...process.env, RTK_SAFE_COMMANDS: "1" };
  const inspect = (words: readonly Bytes[], folder: Bytes): void => {
    const denial = refusalOf(words.map(toText), { cwd: toText(folder), env, guard });
    if (denial) throw new Denial(denial);
  };
  return { cwd, assignments: [], input: () => "", inspect };
}

export function refusalText(command: string, error: unknown, wayOn: string): string {
  if (isDenial(error)) return messageOf(error);
  return [
    `rtk: did not run \`${command}\`, because no backup could be made: ${messageOf(error)}.`,
    `If the user agrees that it cannot be undone, ${wayOn} and run it again.`,
  ].join("\n");
}

/** Backs up what a command would destroy, as a step of its own. If it must not run, says why and how to go on. */
export function save(line: string, cwd: Bytes, config: Config, lossAt: (site: Site) => Loss): string | undefined {
  const command = labelOf(line);
  try {
    saveAsStep({ kind: "save", command, cwd }, config.undo, projectOf(cwd), lossAt(siteAt(cwd, config)));
    return undefined;
  } catch (error) {
    return refusalText(command, error, "leave rtk out of the line");
  }
}

/** The same for a whole line. */
export function saveLine(line: Line, cwd: string, config: Config): string | undefined {
  const folder = follow("/", toBytes(cwd));
  return folder && save(line.text, folder, config, (site) => lineLoss(line, site, lossOf));
}
