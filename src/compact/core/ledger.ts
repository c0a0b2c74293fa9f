import { Tally } from "./estimate.ts";
import type { Overflow } from "./overflow.ts";
import type { Trail } from "./page.ts";

/** Where the raw output is kept for `rtk recall`. */
export interface Archive {
  /** Adds bytes and gives the recall id, or undefined if they could not be stored. */
  append(bytes: Uint8Array): string | undefined;
  /** `needed` is false when nothing was left out, so nothing has to be kept. */
  close(needed: boolean): void;
}

/** A filtered version of some raw bytes. */
export interface Proposal {
  bytes: Buffer;
  omitted: number;
  shortened: number;
  trail?: Trail | undefined;
}

/** Raw bytes wait in memory up to this size, so that most outputs, which omit nothing, never touch the disk. */
const BACKLOG_BYTES = 1 << 20;
/** A recall line must be paid for twice in bytes, since it is denser in tokens than most of what it replaces. */
const RECALL_LINE_COST = 110;
/** Enough bytes of ordinary words to pay for the recall id that takes the most tokens. */
const SMALLEST_REAL_SAVING = 70;
const SAVING_BEYOND_DOUBT = 2000;
const LONGEST_TRAIL = 200;
const TRAIL_FORGOTTEN_BYTES = 2000;
const NO_TRAIL: Trail = { line: undefined, shownAfter: 0 };

/** Keeps the books for one stream: the result is never larger than raw, and what is left out is stored and announced. */
export class Ledger {
  readonly raw = new Tally();
  readonly shown = new Tally();
  /** The raw output could not be stored, so nothing more may be left out. */
  archiveFailed = false;
  /** What a filter threw, for the caller to log. */
  filterError: unknown;
  private recallId: string | undefined;
  private backlog: Buffer[] = [];
  /** Noise too short to pay for a recall line. It waits for more, or a slow stream would never start to fold. */
  private undecided: { raw: Buffer; omitted: number; trail: Trail } | undefined;
  private trail = NO_TRAIL;
  private trailShown = false;
  private omitted = 0;
  private shortened = 0;
  private announced = 0;
  private atLineStart = true;

  constructor(
    private readonly archive: Archive,
    private readonly write: (bytes: Buffer) => void,
    private readonly overflow?: Overflow,
  ) {}

  /** Shows the proposal in place of `raw` if the promises allow it, and `raw` otherwise. It may be overwritten later. */
  settle(raw: Buffer, proposal?: Proposal): void {
    const earlier = this.undecided;
    this.undecided = undefined;
    if (!earlier) this.decide(raw, proposal, true);
    else {
      const later = proposal ?? { bytes: raw, omitted: 0, shortened: 0 };
      const both = { ...later, omitted: later.omitted + earlier.omitted, trail: extended(earlier.trail, later) };
      this.decide(Buffer.concat([earlier.raw, raw]), both, true);
    }
  }

  private decide(raw: Buffer, proposal: Proposal | undefined, mayWait: boolean): void {
    const leavesOut = proposal !== undefined && proposal.omitted + proposal.shortened > 0;
    const reserve = leavesOut || this.owesRecallLine ? RECALL_LINE_COST : 0;
    const pays =
      proposal !== undefined &&
      this.shown.bytes + (this.overflow?.size ?? 0) + proposal.bytes.length + reserve <= this.raw.bytes + raw.length &&
      (!leavesOut || this.owesRecallLine || savesMoreThanRulers(raw, proposal.bytes));
    if (mayWait && !pays && leavesOut && proposal.bytes.length === 0) {
      const { omitted, shortened, trail = NO_TRAIL } = proposal;
      this.undecided = { raw: Buffer.from(raw), omitted: omitted + shortened, trail };
      return;
    }
    this.raw.add(raw);
    this.store(raw, pays && leavesOut);
    if (!pays || (leavesOut && this.archiveFailed)) {
      this.trail = extended(this.trail, { bytes: raw });
      this.offer(raw);
      return;
    }
    this.omitted += proposal.omitted;
    this.shortened += proposal.shortened;
    this.trail = extended(this.trail, proposal);
    this.offer(proposal.bytes);
  }

  private offer(bytes: Buffer): void {
    if (!this.overflow?.takes(bytes, this.shown.bytes)) this.show(bytes);
    else if (this.overflow.full || this.archiveFailed) this.showOverflow();
  }

  /** Shows what was held back of a long failure, cut to fit if the raw output can be stored. */
  showOverflow(): void {
    if (!this.overflow?.size) return;
    const { whole, cut } = this.overflow.release(this.shown.bytes);
    const pays = cut !== undefined && cut.bytes.length + RECALL_LINE_COST <= whole.length;
    if (pays) this.store(Buffer.alloc(0), true);
    if (pays && !this.archiveFailed) {
      this.omitted += cut.omitted;
      this.shortened += cut.shortened;
      this.show(cut.bytes);
    } else this.show(whole);
  }

  /** Whether a reader of what was shown cannot tell how far the output has got. */
  get hidesLatestLine(): boolean {
    if (this.overflow?.size) return true;
    return this.undecided !== undefined || (this.trail.line !== undefined && this.trail.shownAfter === 0);
  }

  /** Shows the last line that was left out, unless more than `shownAfter` lines have followed it. */
  showTrail(shownAfter = 0): void {
    this.showUndecided();
    this.showOverflow();
    const { line } = this.trail;
    if (line === undefined || this.trail.shownAfter > shownAfter) return;
    this.trail = NO_TRAIL;
    // The first carries the id, since a run may be killed before its recall line.
    const recall = this.trailShown ? "" : `, see rtk recall ${this.recallId}`;
    const text = line.trim().slice(0, LONGEST_TRAIL).toWellFormed();
    const note = Buffer.from(`${this.atLineStart ? "" : "\n"}[latest line left out${recall}:] ${text}\n`);
    if (this.shown.bytes + note.length + RECALL_LINE_COST / 2 > this.raw.bytes) return;
    this.trailShown = true;
    this.show(note);
  }

  get owesRecallLine(): boolean {
    return this.omitted + this.shortened > this.announced;
  }

  /** The id in the recall line, if there was one. */
  get announcedId(): string | undefined {
    return this.announced > 0 ? this.recallId : undefined;
  }

  announce(): void {
    this.showOverflow();
    if (!this.owesRecallLine) return;
    const lines = (count: number): string => `${count} line${count === 1 ? "" : "s"}`;
    const amounts = [
      ...(this.omitted ? [`${lines(this.omitted)} left out`] : []),
      ...(this.shortened ? [`${lines(this.shortened)} shortened`] : []),
    ];
    this.announced = this.omitted + this.shortened;
    this.show(Buffer.from(`${this.atLineStart ? "" : "\n"}[${amounts.join(", ")}] rtk recall ${this.recallId}\n`));
  }

  close(): void {
    this.showUndecided();
    this.announce();
    this.archive.close(this.announced > 0);
  }

  /** After `close`: has the raw output stored even though nothing was left out, and gives its id. */
  keep(): string | undefined {
    if (this.recallId !== undefined || this.raw.bytes === 0) return this.announcedId;
    this.store(Buffer.alloc(0), true);
    this.archive.close(!this.archiveFailed);
    return this.archiveFailed ? undefined : this.recallId;
  }

  private showUndecided(): void {
    const raw = this.undecided?.raw;
    this.undecided = undefined;
    if (raw) this.decide(raw, undefined, false);
  }

  private store(raw: Buffer, needed: boolean): void {
    if (this.archiveFailed) return;
    if (!needed && this.recallId === undefined && this.raw.bytes < BACKLOG_BYTES) {
      this.backlog.push(Buffer.from(raw));
      return;
    }
    for (const bytes of [...this.backlog.splice(0), raw]) {
      const id = this.archive.append(bytes);
      this.archiveFailed = id === undefined;
      if (this.archiveFailed) return;
      this.recallId = id;
    }
  }

  private show(bytes: Buffer): void {
    if (bytes.length === 0) return;
    this.shown.add(bytes);
    this.atLineStart = bytes.at(-1) === 0x0a;
    this.write(bytes);
  }
}

/** The trail once some more output has been shown. */
function extended(earlier: Trail, { bytes, trail }: Pick<Proposal, "bytes" | "trail">): Trail {
  if (trail?.line !== undefined) return trail;
  if (earlier.line === undefined || bytes.length > TRAIL_FORGOTTEN_BYTES) return NO_TRAIL;
  return { ...earlier, shownAfter: earlier.shownAfter + (bytes.toString("latin1").match(/\S.*/g)?.length ?? 0) };
}

/** A run of one character is many bytes but hardly a token, so dropping rulers cannot pay for a recall line. */
function savesMoreThanRulers(raw: Buffer, shown: Buffer): boolean {
  const weight = (bytes: Buffer): number => bytes.toString("latin1").replace(/([ .=_*#~-])\1{3,}/g, "$1$1$1$1").length;
  return raw.length - shown.length >= SAVING_BEYOND_DOUBT || weight(raw) - weight(shown) >= SMALLEST_REAL_SAVING;
}
