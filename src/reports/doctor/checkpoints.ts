import type { Config } from "../../config/config.ts";
import { builtInsAreOn } from "../../policy/guard/match.ts";
import type { Entry, Unsaved } from "../../store/history-format.ts";
import { toBytes, toText } from "../../system/byte-paths.ts";
import { type DiskPath, nameWithin } from "../../system/disk-path.ts";
import { isTooWide } from "../../system/project.ts";
import { lastCheckpointOf, unprotectedIn } from "../../undo/coverage.ts";
import { projectOf } from "../../undo/projects.ts";
import { megabytes, type UndoSettings } from "../../undo/scope.ts";
import { REASONS } from "../../undo/words.ts";

export interface CheckpointReport {
  project: string;
  /** Why no checkpoints are taken here, if none are. */
  off: string | null;
  last: string | null;
  /** What a checkpoint does not save, by reason, with the line of config that would change that. */
  unprotected: { paths: string[]; reason: string; fix: string | null }[];
}

const MOST_INCLUDES = 5;

/** Whether the project around a folder is being checkpointed, and what in it is not. */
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
  const isLookedAt = !reasons.slice(1).some(([holds]) => holds);
  const unprotected = [...(isLookedAt ? unprotectedIn(project, config.undo) : [])].map(([reason, entries]) => ({
    paths: entries.map(([path]) => toText(path)),
    reason: REASONS[reason],
    fix: fixFor(reason, entries, project, config.undo),
  }));
  return { project: toText(project), off, last: time ? new Date(time).toISOString() : null, unprotected };
}

function fixFor(
  reason: Unsaved,
  entries: readonly [DiskPath, Entry][],
  root: DiskPath,
  settings: UndoSettings,
): string | null {
  const sizes = entries.map(([, entry]) => (entry.kind === "file" ? entry.size / megabytes(1) : 0));
  const quota = `undo.max_megabytes = ${Math.ceil(settings.maxMegabytes + 2 * sizes.reduce((sum, size) => sum + size, 0))}`;
  const patterns = [
    ...settings.include,
    ...entries.map(([path]) => `/${toText(nameWithin(path, root)).replace(/[*?[\\]/g, "\\$&")}`),
  ];
  const largest = sizes.reduce((most, size) => Math.max(most, size), 0);
  const limit =
    entries.length <= MOST_INCLUDES
      ? `undo.include = ${JSON.stringify(patterns)}`
      : `undo.max_file_megabytes = ${Math.ceil(largest)}`;
  const needsRoom = sizes.reduce((sum, size) => sum + size, 0) > settings.maxMegabytes / 2;
  const lines: Partial<Record<Unsaved, string>> = {
    large: needsRoom ? `${limit} and ${quota}` : limit,
    many: `undo.max_files = ${settings.maxFiles + 2 * entries.length}`,
    room: quota,
  };
  if (reason === "excluded") return "Take it out of undo.exclude, if you want it saved.";
  return lines[reason] ? `In rtk's config.toml: ${lines[reason]}` : null;
}
