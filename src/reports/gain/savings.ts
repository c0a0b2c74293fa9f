import type { Capabilities } from "../../../protocols/capabilities.ts";
import type { RunEvent, Size, StatisticsEvent } from "../../store/statistics.ts";

export type ShownLength = NonNullable<Capabilities["shownLength"]>;

/** One command's effect on what the model read, in estimated tokens. */
export interface Saving {
  time: number;
  name: string;
  folder: string;
  agent: string | undefined;
  rule: string;
  /** What the agent would have shown without rtk, after its own truncation. */
  baseline: number;
  shown: number;
  /** What the recalls and the rerun that followed it cost. */
  cost: number;
  recalls: number;
  reruns: number;
  leftOut: boolean;
}

/** The same command this soon after, with no other between, is taken for a second look at the same output. */
export const RERUN_WINDOW_MS = 15_000;

/** For a command that ran outside any known agent. */
const commonLimit: ShownLength = (length) => Math.min(length, 30_000);

/** The tokens that reach the model from an output of this size. */
function tokensSeen([bytes, tokens]: Size, failed: boolean, shownLength: ShownLength = commonLimit): number {
  return bytes === 0 ? 0 : Math.round((tokens * shownLength(bytes, failed)) / bytes);
}

/** Turns events into savings, charging each recall and rerun to the compaction that caused it. */
export function savingsFrom(events: readonly StatisticsEvent[], limits: ReadonlyMap<string, ShownLength>): Saving[] {
  const savings: Saving[] = [];
  const byRecallId = new Map<string, { saving: Saving; limit: ShownLength | undefined }>();
  const latestIn = new Map<string, { event: RunEvent; saving: Saving }>();
  for (const event of events) {
    if (event.kind === "recall") {
      const cause = byRecallId.get(event.id);
      if (!cause) continue;
      cause.saving.recalls++;
      cause.saving.cost += tokensSeen(event.shown, false, cause.limit);
      continue;
    }
    const limit = limits.get(event.agent ?? "");
    const saving = toSaving(event, limit);
    const earlier = latestIn.get(event.folder);
    const cause = earlier?.saving.leftOut && isRerun(event, earlier.event) ? earlier.saving : undefined;
    if (cause) {
      // The first repeat is paid for in full. Further ones are polling, and count for nothing either way.
      if (cause.reruns++ === 0) cause.cost += event.compaction ? saving.shown : cause.baseline;
      saving.baseline = saving.shown;
      saving.leftOut = false;
    }
    for (const id of event.compaction?.recallIds ?? []) byRecallId.set(id, { saving, limit });
    latestIn.set(event.folder, { event, saving: cause ?? saving });
    if (event.compaction) savings.push(saving);
  }
  return savings;
}

function toSaving({ time, name, folder, agent, failed, compaction }: RunEvent, limit: ShownLength | undefined): Saving {
  return {
    time,
    name,
    folder,
    agent,
    rule: compaction?.rule ?? "",
    baseline: compaction ? tokensSeen(compaction.raw, failed, limit) : 0,
    shown: compaction ? tokensSeen(compaction.shown, failed, limit) : 0,
    cost: 0,
    recalls: 0,
    reruns: 0,
    leftOut: (compaction?.recallIds.length ?? 0) > 0,
  };
}

function isRerun(event: RunEvent, earlier: RunEvent): boolean {
  const pause = event.time - event.duration - earlier.time;
  return (
    event.name === earlier.name && event.fingerprint === earlier.fingerprint && pause >= -1 && pause <= RERUN_WINDOW_MS
  );
}
