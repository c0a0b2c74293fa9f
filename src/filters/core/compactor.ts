import { isUtf8 } from "node:buffer";
import { Dispatcher } from "./dispatcher.ts";
import type { Plan } from "./format.ts";
import { type Archive, Ledger, type Proposal } from "./ledger.ts";
import { Page } from "./page.ts";
import { cleanLine, hasControlCodes } from "./terminal.ts";

export const SMALLEST_TO_COMPACT = 300;
export const PAGE_BYTES = 512 << 10;
/** A longer line is passed on in pieces, unread. */
export const LONGEST_LINE = 4 << 20;
const MOST_DEFERRED_BYTES = 2 << 20;
const NEWLINE = 0x0a;

/** Turns a stream of bytes into pages for the filters, and their results back into bytes. */
export class Compactor {
  readonly ledger: Ledger;
  private dispatcher: Dispatcher | undefined;
  private held: Buffer[] = [];
  private heldBytes = 0;
  /** Whole lines that a reader has put off. They come before `held`. */
  private deferred: Buffer = Buffer.alloc(0);
  /** The start of the current line was already shown, so no reader may take its rest for a whole line. */
  private midLine = false;
  /** Binary output, or a filter that threw: everything further passes as it is. */
  private givenUp = false;

  constructor(
    private readonly plan: Plan,
    archive: Archive,
    write: (bytes: Buffer) => void,
  ) {
    this.ledger = new Ledger(archive, write);
  }

  /** Whether some output is still waiting to be shown. */
  get holding(): boolean {
    return this.heldBytes > 0;
  }

  /** Whether what is held is the start of a document that can only be read whole. */
  get awaitsRest(): boolean {
    const isUnfinished = this.gathering ? this.plan.document?.isUnfinished : undefined;
    return isUnfinished?.(Buffer.concat(this.held, Math.min(this.heldBytes, 8192)).toString()) ?? false;
  }

  private get gathering(): boolean {
    return this.ledger.raw.bytes === 0 && this.heldBytes < (this.plan.document?.maxBytes ?? 0);
  }

  /** Takes a chunk, which the caller may overwrite afterwards. */
  push(chunk: Buffer): void {
    if (this.ledger.archiveFailed && !this.holding && this.deferred.length === 0) {
      this.ledger.settle(chunk);
      return;
    }
    this.held.push(Buffer.from(chunk));
    this.heldBytes += chunk.length;
    if (this.gathering) return;
    if (this.heldBytes >= PAGE_BYTES && chunk.includes(NEWLINE)) this.showLines();
    if (this.heldBytes >= LONGEST_LINE || this.ledger.archiveFailed) this.flush();
  }

  /** Shows the whole lines held so far. */
  showLines(): void {
    const bytes = this.take();
    const end = bytes.lastIndexOf(NEWLINE) + 1;
    if (end > 0) this.settleLines(bytes.subarray(0, end), false);
    this.held = [bytes.subarray(end)];
    this.heldBytes = bytes.length - end;
  }

  /** Shows an unfinished line too: it may be a prompt. */
  showAll(): void {
    this.showLines();
    if (this.holding) this.flush();
  }

  /** Shows everything, even lines that a reader has put off. */
  flush(): void {
    this.showLines();
    if (this.deferred.length > 0) this.settleLines(Buffer.alloc(0), false);
    if (!this.holding) return;
    this.settleFragment(this.take());
    this.midLine = true;
  }

  end(exit?: number): void {
    this.settleLines(this.take(), true, exit);
    this.ledger.close();
  }

  private take(): Buffer {
    this.heldBytes = 0;
    return Buffer.concat(this.held.splice(0));
  }

  private settleLines(bytes: Buffer, last: boolean, exit?: number): void {
    const restOfLine = this.midLine ? bytes.indexOf(NEWLINE) + 1 || bytes.length : 0;
    if (restOfLine > 0) this.settleFragment(bytes.subarray(0, restOfLine));
    this.midLine = false;
    const fresh = bytes.subarray(restOfLine);
    const lines = this.deferred.length > 0 ? Buffer.concat([this.deferred, fresh]) : fresh;
    const mayDefer = !last && fresh.length > 0 && this.deferred.length < MOST_DEFERRED_BYTES;
    this.deferred = Buffer.alloc(0);
    const proposal = this.filter(lines, last, mayDefer, exit);
    this.ledger.settle(lines.subarray(0, lines.length - this.deferred.length), proposal);
  }

  private settleFragment(bytes: Buffer): void {
    const cleanable = !this.plan.exact && this.isText(bytes) && this.ledger.raw.bytes >= SMALLEST_TO_COMPACT;
    if (!cleanable || bytes.length >= PAGE_BYTES) {
      this.ledger.settle(bytes);
      return;
    }
    const [line = "", ending] = bytes.toString().split("\n");
    const redraw = this.midLine && line.includes("\r") && line !== "\r" ? "\r" : "";
    const text = redraw + cleanLine(line) + (ending === undefined ? "" : "\n");
    this.ledger.settle(bytes, { bytes: Buffer.from(text), omitted: 0, shortened: 0 });
  }

  private filter(bytes: Buffer, last: boolean, mayDefer: boolean, exit: number | undefined): Proposal | undefined {
    const streamSize = this.ledger.raw.bytes + bytes.length;
    const small = streamSize < SMALLEST_TO_COMPACT;
    this.givenUp ||= bytes.includes(0);
    if ((small && last) || !this.isText(bytes)) return undefined;

    const text = bytes.toString();
    const lines = text.split("\n");
    const terminated = lines.at(-1) === "";
    if (terminated) lines.pop();
    const page = new Page(lines, streamSize, last, hasControlCodes(text));
    page.mayDefer = mayDefer;
    try {
      this.dispatcher ??= new Dispatcher(this.plan);
      // Even a page too small to compact is read, so that readers know where in the output they are.
      this.dispatcher.read(page);
      if (last) for (const line of this.dispatcher.summary(exit)) page.note(line);
    } catch (error) {
      this.ledger.filterError = error;
      this.givenUp = true;
      return undefined;
    }
    if (page.deferred > 0) this.deferred = Buffer.from(`${lines.splice(-page.deferred).join("\n")}\n`);
    const { output, omitted, shortened } = page;
    const unchanged = output.length === lines.length && output.every((line, index) => line === lines[index]);
    if (small || unchanged) return undefined;
    if (terminated && output.length > 0) output.push("");
    return { bytes: Buffer.from(output.join("\n")), omitted, shortened };
  }

  private isText(bytes: Buffer): boolean {
    return !this.givenUp && isUtf8(bytes);
  }
}

/** Compacts an output that is already complete. */
export function compactWhole(
  plan: Plan,
  archive: Archive,
  raw: Buffer,
  exit?: number,
): { bytes: Buffer; ledger: Ledger } {
  const shown: Buffer[] = [];
  const compactor = new Compactor(plan, archive, (bytes) => shown.push(bytes));
  for (let start = 0; start < raw.length; start += PAGE_BYTES) compactor.push(raw.subarray(start, start + PAGE_BYTES));
  compactor.end(exit);
  return { bytes: Buffer.concat(shown), ledger: compactor.ledger };
}
