import { effect, signal } from "@preact/signals";
import type { Timeline } from "../api.ts";
import { address, stepIn } from "./address.ts";
import { ask } from "./client.ts";

const POLL_MS = 700;
const ENTRIES_AT_ONCE = 40;

/** Counts the changes to the log since the page loaded. Views ask again when it rises. */
export const logEdition = signal(0);
export const connected = signal(true);
export const timeline = signal<Timeline | undefined>(undefined);
export const timelineError = signal("");
const entriesWanted = signal(ENTRIES_AT_ONCE);

let lastStamp: string | undefined;

export function followLog(): void {
  const poll = (): void => void checkLog().then(() => setTimeout(poll, POLL_MS));
  poll();
  // The user may have edited files meanwhile, and no hook tells of that.
  addEventListener("focus", () => checkLog({ catchUp: true }));
  let newest = 0;
  effect(() => {
    void logEdition.value;
    const request = ++newest;
    ask("timeline", { entries: entriesWanted.value, including: stepIn(address.peek()) }).then(
      (reply) => {
        if (request === newest) [timeline.value, timelineError.value] = [reply, ""];
      },
      (error: Error) => (timelineError.value = error.message),
    );
  });
}

export async function checkLog(query: { catchUp?: boolean } = {}): Promise<void> {
  const stamp = await ask("stamp", query).catch(() => undefined);
  connected.value = stamp !== undefined;
  if (stamp === undefined) return;
  if (stamp !== (lastStamp ?? stamp)) logEdition.value++;
  lastStamp = stamp;
}

export function showOlderEntries(): void {
  entriesWanted.value = (timeline.value?.entries.length ?? 0) + ENTRIES_AT_ONCE;
}
