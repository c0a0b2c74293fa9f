import type { Line } from "../command/line.ts";
import { keyOf } from "../store/location.ts";
import { type Bytes, follow, toBytes } from "../system/byte-paths.ts";
import { diskPath } from "../system/disk-path.ts";
import { messageOf } from "../system/errors.ts";
import { beginCall, saveAsStep } from "./calls/begin.ts";
import { lossOf } from "./loss/command.ts";
import { lineLoss } from "./loss/line.ts";
import { Denied, type Inspect, type Loss, siteAt } from "./loss/loss.ts";
import { projectOf } from "./projects.ts";
import type { UndoSettings } from "./scope.ts";
import { labelOf } from "./words.ts";

/** A comment, so that the line runs, and is judged by the agent, as it would be without it. */
export const GO_ON = "# rtk:no-backup";

export function refusalText(command: string, error: unknown, wayOn: string): string {
  if (error instanceof Denied) return messageOf(error);
  return [
    `rtk: did not run \`${command}\`, because no backup could be made: ${messageOf(error)}.`,
    `If the user agrees that it cannot be undone, ${wayOn} and run it again.`,
  ].join("\n");
}

/** Backs up what a command would destroy, as a step of its own. If it must not run, says why and how to go on. */
export function save(line: string, folder: Bytes, settings: UndoSettings, findLoss: () => Loss): string | undefined {
  const origin = { kind: "save", command: labelOf(line), cwd: diskPath(folder) } as const;
  try {
    const loss = findLoss();
    const [top] = loss.discardsInGit ?? [];
    if (!top) saveAsStep(origin, settings, projectOf(folder), loss.files);
    else {
      // What git does shows only between two checkpoints, so this is a call, which the next one or an undo ends.
      const keys = { caller: keyOf("save"), call: keyOf(line) };
      beginCall(
        { keys, origin, settings },
        { root: diskPath(top), takesCheckpoint: true, loss, writes: [], focus: [] },
      );
    }
    return undefined;
  } catch (error) {
    return refusalText(origin.command, error, "leave rtk out of the line");
  }
}

/** The same for a whole line. */
export function saveLine(line: Line, folder: string, settings: UndoSettings, inspect: Inspect): string | undefined {
  const cwd = follow("/", toBytes(folder));
  return cwd && save(line.text, cwd, settings, () => lineLoss(line, siteAt(cwd, inspect), lossOf));
}
