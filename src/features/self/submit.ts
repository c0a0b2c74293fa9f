import { type View, withoutSpaces } from "./view.ts";

export interface Terminal {
  /** Throws once the agent has gone. */
  look(): View;
  type(text: string): void;
  sleep(milliseconds: number): Promise<void>;
  now(): number;
}

const POLL_MS = 250;
const MINUTE_MS = 60_000;
/** The agent may go on working before it ends its turn, and its user may be away from a question. */
const PROMPT_WAIT = { stillMs: 1000, limitMs: 30 * MINUTE_MS };
const EFFECT_WAIT = { stillMs: 3000, limitMs: 5 * MINUTE_MS };
/** An Enter that follows the text at once is taken for part of a paste. */
const ECHO_WAIT = { stillMs: POLL_MS, limitMs: 10_000 };

/** Submits the command, waits for its effect, and submits the notice. Gives the reason if it could not. */
export async function submit(command: string, notice: string, terminal: Terminal): Promise<string | undefined> {
  for (const [text, wait] of [
    [command, PROMPT_WAIT],
    [notice, EFFECT_WAIT],
  ] as const) {
    if (!(await waitForBox("", wait, terminal))) return "the prompt was not free in time";
    terminal.type(text);
    if (!(await waitForBox(text, ECHO_WAIT, terminal)))
      return "the prompt did not show just the text, so it was not sent";
    terminal.type("\r");
  }
  return undefined;
}

/** Waits until an idle prompt holds `text` on a still screen. At the limit, the screen need not be still. */
async function waitForBox(text: string, { stillMs, limitMs }: typeof ECHO_WAIT, terminal: Terminal): Promise<boolean> {
  const start = terminal.now();
  let [stillSince, previous]: [number, string | undefined] = [start, undefined];
  for (;;) {
    await terminal.sleep(POLL_MS);
    const { state, typed, conversation } = terminal.look();
    const now = terminal.now();
    const fits = state === "ready" && typed === withoutSpaces(text);
    if (!fits || conversation !== previous) stillSince = now;
    previous = fits ? conversation : undefined;
    if (now - stillSince >= stillMs || now - start >= limitMs) return fits;
  }
}
