import { isUtf8 } from "node:buffer";
import { collectGarbage } from "../../system/memory.ts";
import { Dispatcher } from "./dispatcher.ts";
import type { Plan } from "./format.ts";
import { HeldBytes } from "./held-bytes.ts";
import { type Archive, Ledger, type Proposal } from "./ledger.ts";
import { countLines, decode, encode, lineEnd, NEWLINE, pagesOf } from "./lines.ts";
import { Overflow } from "./overflow.ts";
import { Page } from "./page.ts";
import { cleanLine, hasControlCodes, withoutLikeFrames } from "./terminal.ts";

export const SMALLEST_TO_COMPACT = 300;
const PAGE_BYTES = 512 << 10;
/** A longer line is passed on in pieces, unread. */
const LONGEST_LINE = 4 << 20;
const MOST_DEFERRED_BYTES = 2 << 20;
const START_BYTES = 8192;
/** The status of a run that `timeout` or a signal has ended. 128 is git's own. */
const isAbnormal = (status: number): boolean => status >= 124 && status !== 128;
/** What a dying run, or the tool around it, may still say after the last line of its work. */
const LAST_WORDS_LINES = 8;

/** Turns a stream of bytes into pages for the filters, and their results back into bytes. */
export class Compactor {
  readonly ledger: Ledger;
  private dispatcher: Dispatcher | undefined;
  private readonly overflow = new Overflow();
  private readonly held = new HeldBytes();
  /** Whole lines that a reader has put off. They come before `held`. */
  private deferred: Buffer = Buffer.alloc(0);
  /** The start of the current line was already shown, so no reader may take its rest for a whole line. */
  private midLine = false;
  /** Binary output, or a filter that threw: everything further passes as it is. */
  private givenUp = false;

  /** `write` must copy what it keeps. */
  constructor(
    private readonly plan: Plan,
    archive: Archive,
    write: (bytes: Buffer) => void,
  ) {
    this.ledger = new Ledger(archive, write, plan.cutsToFit ? this.overflow : undefined);
  }

  /** Whether some output is still waiting to be shown. */
  get holding(): boolean {
    return this.held.size > 0;
  }

  /** Whether the latest whole line is out of sight: left out, or put off. */
  get hidesLatestLine(): boolean {
    return this.deferred.length > 0 || this.ledger.hidesLatestLine;
  }

  /** Whether what is held is the start of a large document that can only be read whole. */
  get awaitsRest(): boolean {
    return this.gathering && !!this.plan.document?.isUnfinished?.(this.heldStart, this.held.size);
  }

  /** Whether all that is held is the progress meter before a document. */
  get awaitsStart(): boolean {
    return this.gathering && this.held.size <= START_BYTES && !!this.plan.document?.isOnlyProgress?.(this.heldStart);
  }

  private get heldStart(): string {
    return this.held.bytes.toString("utf8", 0, START_BYTES);
  }

  private get gathering(): boolean {
    return this.ledger.raw.bytes === 0 && this.held.size < (this.plan.document?.maxBytes ?? 0);
  }

  /** Takes a chunk, which the caller may overwrite afterwards. */
  push(chunk: Buffer): void {
    if (this.ledger.archiveFailed && !this.holding && this.deferred.length === 0) {
      this.ledger.settle(chunk);
      return;
    }
    const document = this.gathering && this.held.size >= PAGE_BYTES ? this.plan.document : undefined;
    this.held.add(chunk, document?.maxBytes ?? PAGE_BYTES);
    if (this.gathering) return;
    if (this.held.size >= PAGE_BYTES && chunk.includes(NEWLINE)) this.showLines();
    if (this.held.size >= LONGEST_LINE || this.ledger.archiveFailed) this.flush();
  }

  /** Shows the whole lines held so far. */
  showLines(): void {
    const end = this.held.bytes.lastIndexOf(NEWLINE) + 1;
    if (end > 0) this.settleLines(this.held.take(end), false);
  }

  /** Shows an unfinished line too: it may be a prompt. */
  showAll(): void {
    this.showLines();
    if (this.holding) this.flush();
  }

  /** Shows everything, even lines that a reader has put off. */
  flush(): void {
    this.showWholeLines();
    if (this.holding) {
      this.settleFragment(this.held.take());
      this.midLine = true;
    }
    this.ledger.showOverflow();
  }

  /** Shows how far a run has got that may hang or be killed. */
  showProgress(): void {
    this.showWholeLines();
    this.ledger.showTrail();
  }

  end(exit?: number): void {
    this.overflow.expectEnd(exit);
    const whole = this.gathering;
    const bytes = this.held.take();
    const digest = whole && this.isText(bytes) ? this.digest(bytes) : undefined;
    if (digest) this.ledger.settle(bytes, digest);
    else this.settleLines(bytes, true, exit);
    if (isAbnormal(exit ?? 0)) this.ledger.showTrail(LAST_WORDS_LINES);
    this.ledger.close();
  }

  private showWholeLines(): void {
    this.showLines();
    if (this.deferred.length > 0) this.settleLines(Buffer.alloc(0), false);
  }

  private settleLines(bytes: Buffer, last: boolean, exit?: number): void {
    const restOfLine = this.midLine ? lineEnd(bytes, 0) : 0;
    if (restOfLine > 0) this.settleFragment(bytes.subarray(0, restOfLine));
    this.midLine = false;
    const pages = pagesOf(bytes.subarray(restOfLine));
    for (const page of pages) {
      if (pages.length > 1) collectGarbage();
      this.settlePage(page, last && page === pages.at(-1), exit);
    }
  }

  private settlePage(fresh: Buffer, last: boolean, exit: number | undefined): void {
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
    const cleaned = cleanLine(line);
    const folded = withoutLikeFrames(cleaned);
    const text = redraw + folded + (ending === undefined ? "" : "\n");
    this.ledger.settle(bytes, { bytes: Buffer.from(text), omitted: 0, shortened: Number(folded !== cleaned) });
  }

  private digest(bytes: Buffer): Proposal | undefined {
    const ending = bytes.at(-1) === NEWLINE ? "\n" : "";
    const lines = this.attempt((dispatcher) =>
      dispatcher.digest(bytes.toString("latin1", 0, bytes.length - ending.length)),
    );
    return lines && { bytes: Buffer.from(lines.join("\n") + ending), omitted: 0, shortened: countLines(bytes) };
  }

  private filter(bytes: Buffer, last: boolean, mayDefer: boolean, exit: number | undefined): Proposal | undefined {
    const streamSize = this.ledger.raw.bytes + bytes.length;
    const small = streamSize < SMALLEST_TO_COMPACT;
    this.givenUp ||= bytes.includes(0);
    if ((small && last) || this.givenUp) return undefined;

    const { text, escaped } = decode(bytes);
    const lines = text.split("\n");
    const terminated = lines.at(-1) === "";
    if (terminated) lines.pop();
    const cleaned = hasControlCodes(bytes) ? lines.map(cleanLine) : lines;
    const page = new Page(lines, streamSize, last, cleaned);
    page.mayDefer = mayDefer;
    // Even a page too small to compact is read, so that readers know where in the output they are.
    this.attempt((dispatcher) => {
      dispatcher.read(page);
      if (last) for (const line of dispatcher.summary(exit)) page.note(line);
    });
    if (this.givenUp) return undefined;
    if (page.deferred > 0) this.deferred = encode(`${lines.splice(-page.deferred).join("\n")}\n`, escaped);
    const { output, omitted, shortened, trail } = page;
    if (small || !page.changed) return undefined;
    if (terminated && output.length > 0) output.push("");
    return { bytes: encode(output.join("\n"), escaped), omitted, shortened, trail };
  }

  private attempt<Result>(work: (dispatcher: Dispatcher) => Result): Result | undefined {
    try {
      this.dispatcher ??= new Dispatcher(this.plan);
      return work(this.dispatcher);
    } catch (error) {
      this.ledger.filterError = error;
      this.givenUp = true;
      return undefined;
    }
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
  const compactor = new Compactor(plan, archive, (bytes) => shown.push(Buffer.from(bytes)));
  for (let start = 0; start < raw.length; start += PAGE_BYTES) compactor.push(raw.subarray(start, start + PAGE_BYTES));
  compactor.end(exit);
  return { bytes: Buffer.concat(shown), ledger: compactor.ledger };
}
