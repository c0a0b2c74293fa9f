import type { Call } from "../../command/call.ts";
import type { Page } from "./page.ts";

/** One kind of output, such as pytest's report or a unified diff. */
export interface Format {
  id: string;
  /** Lines that only this format prints, which start it in any command's output. Anchored, so that they fail fast. */
  signatures?: readonly RegExp[];
  /** It reads a document whole, so its first page is larger. */
  document?: Document;
  /** `call` is given when the command chose this format, and absent when a signature did. */
  start(call?: Call, nest?: Nest): Reader;
}

/** Starts the reading of an output within the output, such as one task's lines: by `readers`, then by its content. */
export type Nest = (...readers: Reader[]) => { read(page: Page): void; summary(exit: number | undefined): string[] };

interface Document {
  maxBytes: number;
  /** Whether output that begins like this, and has reached this size, is worth waiting for while it keeps coming. */
  isUnfinished?(start: string, size: number): boolean;
  /** Whether this is all a progress meter, with nothing to show yet. */
  isOnlyProgress?(held: string): boolean;
}

/** Consumes one or more lines at the page's cursor, or none to leave the line to later steps. */
export type Action = (page: Page) => void;

export interface FormatStep {
  /** The lines at which it acts; all of them if undefined. */
  at: RegExp | undefined;
  act: Action;
}

/** Tries the steps in order at the cursor. Whether one of them consumed the line. */
export function offerLine(steps: readonly FormatStep[], page: Page): boolean {
  const { line, position } = page;
  for (const { at, act } of steps) {
    if (at && !at.test(line)) continue;
    act(page);
    if (page.position !== position) return true;
  }
  return false;
}

/** A format's state for one stream. Output arrives in pages, so a block may be cut anywhere. */
export interface Reader {
  /** Tried in order at each line, until one consumes it. */
  steps: readonly FormatStep[];
  /**
   * Lines to show in place of a whole document; if there are none, it is read as usual. It comes without its last
   * newline and with one character for each byte, since a single wide character would double a string's memory.
   */
  digest?(whole: string): string[] | undefined;
  /** Lines to add when the stream ends, such as counts. They are left out if they would outweigh the saving. */
  summary?(exit: number | undefined): string[];
}

/** How one command's output is to be filtered. */
export interface Plan {
  /** The id of the rule that chose it. */
  rule: string;
  /** Read from the first line on. */
  readers: ((nest: Nest) => Reader)[];
  /** Started by their signatures. */
  recognised: readonly Format[];
  /** Lines that no reader takes stay byte for byte: they may be a file's content. */
  exact: boolean;
  /** A failure too long for the agent is cut down to what matters most. */
  cutsToFit: boolean;
  document?: Document;
}
