import type { Capabilities } from "../../protocols/capabilities.ts";
import type { RunEvent, Size, StatisticsEvent } from "../store/statistics.ts";

export type ShownLength = NonNullable<Capabilities["shownLength"]>;

/** One command's effect on what the model read, in estimated tokens. */
export interface Booking {
  time: number;
  name: string;
  folder: string;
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
export function tokensSeen([bytes, tokens]: Size, failed: boolean, shownLength: ShownLength = commonLimit): number {
  return bytes === 0 ? 0 : Math.round((tokens * shownLength(bytes, failed)) / bytes);
}

/** Turns events into bookings, charging each recall and rerun to the compaction that caused it. */
export function book(events: readonly StatisticsEvent[], limits: ReadonlyMap<string, ShownLength>): Booking[] {
  const bookings: Booking[] = [];
  const byRecallId = new Map<string, { booking: Booking; limit: ShownLength | undefined }>();
  const latestIn = new Map<string, { event: RunEvent; booking: Booking }>();
  for (const event of events) {
    if (event.kind === "recall") {
      const cause = byRecallId.get(event.id);
      if (!cause) continue;
      cause.booking.recalls++;
      cause.booking.cost += tokensSeen(event.shown, false, cause.limit);
      continue;
    }
    const limit = limits.get(event.agent ?? "");
    const booking = toBooking(event, limit);
    const earlier = latestIn.get(event.folder);
    const cause = earlier?.booking.leftOut && isRerun(event, earlier.event) ? earlier.booking : undefined;
    if (cause) {
      // The first repeat is paid for in full. Further ones are polling, and book nothing either way.
      if (cause.reruns++ === 0) cause.cost += event.compaction ? booking.shown : cause.baseline;
      booking.baseline = booking.shown;
      booking.leftOut = false;
    }
    for (const id of event.compaction?.recallIds ?? []) byRecallId.set(id, { booking, limit });
    latestIn.set(event.folder, { event, booking: cause ?? booking });
    if (event.compaction) bookings.push(booking);
  }
  return bookings;
}

function toBooking({ time, name, folder, failed, compaction }: RunEvent, limit: ShownLength | undefined): Booking {
  return {
    time,
    name,
    folder,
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
