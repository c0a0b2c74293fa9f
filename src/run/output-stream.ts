import { Compactor } from "../compact/core/compactor.ts";
import type { Plan } from "../compact/core/format.ts";
import type { Archive } from "../compact/core/ledger.ts";
import { closeSync, fstatSync, readSync } from "../system/fs.ts";
import { collectGarbageIfCrowded } from "../system/memory.ts";
import { poll, READABLE } from "./libc.ts";
import { writeAll } from "./write.ts";

/** Lines wait this long for their neighbours. An unfinished line waits at most twice. */
const HOLD_MS = 350;
/** A cut inside a burst of output would split a block, so the wait is stretched a little for a gap. */
const BURST_GAP_MS = 30;
const BURST_GRACE_MS = 100;
/** A server may never end, so after this much silence it is told once what was left out so far. */
const ANNOUNCE_AFTER_MS = 5000;
/** While the latest lines are left out, one is shown after this much silence, or this much flow. Each doubles then. */
const FIRST_PROGRESS_MS = { silence: 700, flow: 2000 };
const RAREST_PROGRESS_MS = 15_000;
/** How long a large download may keep arriving and still be read as one document. */
const DOCUMENT_MS = 20_000;
const MEMORY_CHECK_BYTES = 1 << 20;

export const READ_BYTES = 1 << 16;
const chunk = Buffer.allocUnsafe(READ_BYTES);

/** Carries one of the child's output pipes through a compactor to one of rtk's own descriptors. */
export class OutputStream {
  readonly compactor: Compactor;
  open = true;
  private heldSince: number | undefined;
  private waitedOnce = false;
  private lastRead = 0;
  private unchecked = 0;
  private announcedEarly = false;
  private toldToStop = false;
  private hiddenSince: number | undefined;
  private readonly progressAfter = { ...FIRST_PROGRESS_MS };

  constructor(
    readonly source: number,
    private readonly target: number,
    plan: Plan,
    archive: Archive,
  ) {
    // Closing the pipe when our reader has gone gives the child the SIGPIPE that it would have had.
    this.compactor = new Compactor(plan, archive, (bytes) => writeAll(target, bytes) || this.close());
  }

  /** Reads what is waiting in the pipe, and says how many bytes it was. */
  read(): number {
    const size = readSync(this.source, chunk);
    this.lastRead = performance.now();
    this.heldSince ??= this.lastRead;
    if (size === 0) this.close();
    else this.compactor.push(chunk.subarray(0, size));
    this.unchecked += size;
    if (this.unchecked >= MEMORY_CHECK_BYTES && !this.compactor.ledger.archiveFailed) {
      this.unchecked = 0;
      collectGarbageIfCrowded();
    }
    return size;
  }

  /** Shows what has waited long enough. */
  tick(): void {
    const now = performance.now();
    const silence = this.silenceAt(now);
    if (this.compactor.awaitsStart) this.heldSince = undefined;
    const waited = now - (this.heldSince ?? now);
    const stillArriving = silence < 2 * HOLD_MS && waited < DOCUMENT_MS;
    const midBurst = silence < BURST_GAP_MS && waited < HOLD_MS + BURST_GRACE_MS;
    if (waited >= HOLD_MS && !midBurst && !(stillArriving && this.compactor.awaitsRest)) {
      const shownBefore = this.compactor.ledger.raw.bytes;
      this.compactor.showLines();
      const sameUnfinishedLine = this.waitedOnce && this.compactor.ledger.raw.bytes === shownBefore;
      if (sameUnfinishedLine || silence >= HOLD_MS / 2) this.compactor.showAll();
      this.waitedOnce = this.compactor.holding;
      this.heldSince = this.waitedOnce ? now : undefined;
    }
    this.showProgressIfDue(now, silence);
    if (this.toldToStop && silence >= HOLD_MS) this.compactor.ledger.announce();
    if (!this.announcedEarly && silence >= ANNOUNCE_AFTER_MS && this.compactor.ledger.owesRecallLine) {
      this.announcedEarly = true;
      this.compactor.ledger.announce();
    }
  }

  /** After a signal SIGKILL may be next, and then there is no time to show what is held or to give the recall line. */
  prepareToBeKilled(): void {
    this.toldToStop = true;
    if (this.hasUnread()) this.read();
    this.compactor.showProgress();
    this.compactor.flush();
    this.compactor.ledger.announce();
  }

  end(exit?: number): void {
    this.compactor.end(exit);
    if (this.open) this.leaveToDaemon();
  }

  /** On a busy machine it may be rtk that was held up, while the program wrote on. */
  private silenceAt(now: number): number {
    const sinceRead = now - this.lastRead;
    return sinceRead >= BURST_GAP_MS && this.hasUnread() ? 0 : sinceRead;
  }

  private hasUnread(): boolean {
    return this.open && !!poll([this.source], READABLE, 0)[0];
  }

  /** Keeps a live log flowing, and shows where a run hangs, at the cost of a few lines for a long run. */
  private showProgressIfDue(now: number, silence: number): void {
    this.hiddenSince = this.compactor.hidesLatestLine ? (this.hiddenSince ?? now) : undefined;
    if (this.hiddenSince === undefined) return;
    const cause = silence >= this.progressAfter.silence ? "silence" : "flow";
    if (cause === "flow" && now - this.hiddenSince < this.progressAfter.flow) return;
    this.progressAfter[cause] = Math.min(2 * this.progressAfter[cause], RAREST_PROGRESS_MS);
    this.hiddenSince = undefined;
    this.compactor.showProgress();
  }

  /** A daemon still holds the pipe and would die of SIGPIPE without a reader, so it gets one that outlives rtk. */
  private leaveToDaemon(): void {
    const target = fstatSync(this.target);
    // Holding on to a pipe would make our own caller wait for the daemon.
    const stdout = target.isFIFO() || target.isSocket() ? "ignore" : this.target;
    Bun.spawn(["/bin/sh", "-c", "command -p cat"], {
      stdio: [this.source, stdout, "ignore"],
      detached: true,
      cwd: "/",
    }).unref();
  }

  private close(): void {
    if (this.open) closeSync(this.source);
    this.open = false;
  }
}
