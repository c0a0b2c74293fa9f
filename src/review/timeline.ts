import { basename } from "node:path";
import type { LoggedStep } from "../store/steps.ts";
import { toText } from "../system/byte-paths.ts";
import type { Timeline, TimelineEntry } from "./api.ts";
import type { ReviewedProject } from "./project.ts";
import { stepRow } from "./rows.ts";
import { promptOf, sessionOf } from "./scopes.ts";

/** The newest entries, and enough older ones to reach the step `including`. A prompt stands where it began. */
export function timelineOf(project: ReviewedProject, wanted: number, including: string | undefined): Timeline {
  const log = project.log();
  const groups = [...Map.groupBy(log.steps.toReversed(), (logged) => promptOf(logged) ?? logged).values()].reverse();
  const reach = groups.findIndex((steps) => steps.some(({ id }) => id === including)) + 1;
  const entries = groups.slice(0, Math.max(wanted, reach)).map((steps): TimelineEntry => {
    const first = steps[0] as LoggedStep;
    return {
      scope: `${promptOf(first) ? "prompt" : "step"}/${first.id}`,
      session: sessionOf(first),
      steps: steps.map((logged) => stepRow(logged, log)) as TimelineEntry["steps"],
    };
  });
  return {
    project: toText(basename(project.root)),
    entries,
    olderEntries: groups.length - entries.length,
    canRedo: log.steps.some((logged) => logged.kind === "undo" && !log.isUndone(logged)),
  };
}
