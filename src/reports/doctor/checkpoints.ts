import type { Config } from "../../config/config.ts";
import { builtInsAreOn } from "../../policy/guard/match.ts";
import { toBytes, toText } from "../../system/byte-paths.ts";
import { isTooWide } from "../../system/project.ts";
import { lastCheckpointOf } from "../../undo/coverage.ts";
import { projectOf } from "../../undo/history.ts";

export interface CheckpointReport {
  project: string;
  /** Why no checkpoints are taken here, if none are. */
  off: string | null;
  last: string | null;
}

/** Whether the project around a folder is being checkpointed. */
export function examineCheckpoints(cwd: string, config: Config, isSetUp: boolean): CheckpointReport {
  const project = projectOf(toBytes(cwd));
  const reasons = [
    [!isSetUp, "no agent calls rtk"],
    [!builtInsAreOn(process.env), "RTK_SAFE_COMMANDS is off"],
    [!config.undo.checkpoints, "undo.checkpoints is false"],
    [isTooWide(toText(project)), "this folder is too wide to be a project"],
  ] as const;
  const time = lastCheckpointOf(project)?.time;
  const off = reasons.find(([holds]) => holds)?.[1] ?? null;
  return { project: toText(project), off, last: time ? new Date(time).toISOString() : null };
}
