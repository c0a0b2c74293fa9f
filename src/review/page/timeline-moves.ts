// Where the page stands in the timeline, and the ways to go on from there.
import { computed, signal } from "@preact/signals";
import type { ReviewScope, StepRow, TimelineEntry } from "../api.ts";
import { address, go, stepIn } from "./address.ts";
import { showOlderEntries, timeline } from "./live.ts";

/** One end of a comparison, while the user picks the other. */
export const comparingFrom = signal<ReviewScope | undefined>(undefined);

export const shownScope = computed(() => (address.value.view === "changes" ? address.value.scope : undefined));

const entries = computed(() => timeline.value?.entries ?? []);

/** Oldest first. */
const allSteps = computed(() => entries.value.flatMap(({ steps }) => steps).sort((a, b) => a.place - b.place));

const entryWith = (id?: string): TimelineEntry | undefined =>
  entries.value.find(({ steps }) => steps.some((step) => step.id === id));

/** The entry that is shown, whole or by one of its steps. */
export const openEntry = computed(() =>
  /^(prompt|step)\//.test(shownScope.value ?? "") ? entryWith(stepIn(address.value)) : undefined,
);

/** The steps of a scope that the timeline has loaded. */
export function stepsOf(scope: ReviewScope): StepRow[] {
  const [kind, first, last = first] = scope.split(/\/|\.\./);
  const entry = entryWith(first);
  if (kind === "prompt") return entry?.steps ?? [];
  if (kind === "session")
    return entries.value.flatMap(({ session, steps }) => (session && session === entry?.session ? steps : []));
  const [from, to] = [first, last].map((id) => allSteps.value.findIndex((step) => step.id === id));
  return allSteps.value.slice(Math.max(0, from ?? 0), (to ?? -1) + 1);
}

/** Shows all that happened from the start of the older scope to the end of the newer. */
export function compare(one: ReviewScope, other: ReviewScope): void {
  const steps = [...stepsOf(one), ...stepsOf(other)].sort((a, b) => a.place - b.place);
  go({ view: "changes", scope: `range/${steps[0]?.id}..${steps.at(-1)?.id}` });
}

/** The next prompt down (1) or up (-1) the timeline. */
export function neighbourPrompt(direction: 1 | -1): ReviewScope | undefined {
  const list = direction === 1 ? entries.value : entries.value.toReversed();
  const here = entryWith(stepIn(address.value));
  return list.slice(here ? list.indexOf(here) + 1 : 0).find(({ scope }) => scope.startsWith("prompt/"))?.scope;
}

export function goToPrompt(direction: 1 | -1): void {
  const scope = neighbourPrompt(direction);
  if (scope) go({ view: "changes", scope });
  else if (direction === 1) showOlderEntries();
}

/** From a prompt, the next step is its first. */
export function goToStep(direction: 1 | -1): void {
  const at = allSteps.value.findIndex(({ id }) => id === stepIn(address.value));
  const step = allSteps.value[at + (direction === 1 && !shownScope.value?.startsWith("step/") ? 0 : direction)];
  if (step) go({ view: "changes", scope: `step/${step.id}` });
}
