/**
 * Agents give up on a slow hook and run the command with no backup, so a hook ends within 10 seconds in all.
 * Each kind of work must be over this many milliseconds after the process began.
 */
const DEADLINES = { status: 5000, naming: 7000, waiting: 7000, walking: 7000, copying: 8000, comparing: 9200 };

export type Work = keyof typeof DEADLINES;

let isHook = false;

/** Makes the deadlines count. A command that the user runs has none. */
export function keepDeadlines(): void {
  isHook = true;
}

export const msLeftFor = (work: Work): number => (isHook ? DEADLINES[work] - performance.now() : Infinity);

export class OutOfTime extends Error {
  override name = "OutOfTime";
}
