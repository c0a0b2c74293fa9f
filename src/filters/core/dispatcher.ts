import type { Format, Plan, Reader } from "./format.ts";
import type { Page } from "./page.ts";
import { keepUnknownLine } from "./repeats.ts";

/**
 * Trying every signature is most of what an unknown line costs. After this many in vain, only a sample of the lines is
 * tried: a format may then start late, which only saves less. The step is a prime, so that no rhythm of lines escapes it.
 */
const PATIENCE = 2000;
const SAMPLING = 61;

/** Offers each line to the readers at work, and starts a format when its signature appears. */
export class Dispatcher {
  private readonly readers: Reader[];
  private readonly chosenCount: number;
  private waiting: readonly Format[];
  private shields: readonly Format[];
  /** Unknown lines since a format last started. */
  private misses = 0;

  constructor(private readonly plan: Plan) {
    this.readers = plan.readers.map((start) => start());
    this.chosenCount = this.readers.length;
    this.waiting = plan.recognised;
    this.shields = plan.recognised.filter((format) => format.shields);
  }

  read(page: Page): void {
    while (page.remaining > 0) {
      if (this.offer(page) || (this.recognise(page.line) && this.offer(page))) continue;
      if (this.plan.exact) page.verbatim();
      else keepUnknownLine(page);
    }
  }

  digest(whole: string): string[] | undefined {
    return this.readers.find((reader) => reader.digest)?.digest?.(whole);
  }

  summary(exit: number | undefined): string[] {
    return this.readers.flatMap((reader) => reader.summary?.(exit) ?? []);
  }

  private offer(page: Page): boolean {
    const before = page.position;
    for (const reader of this.readers) {
      reader.read(page);
      if (page.position > before) return true;
    }
    return false;
  }

  private recognise(line: string): boolean {
    const due = this.misses < PATIENCE || this.misses % SAMPLING === 0;
    const candidates = due ? this.waiting : this.shields;
    this.misses++;
    if (!candidates.some((format) => format.signature?.test(line))) return false;
    const found = candidates.filter((format) => format.signature?.test(line));
    this.waiting = this.waiting.filter((format) => !found.includes(format));
    this.shields = this.shields.filter((format) => !found.includes(format));
    this.misses = 0;
    // The newest format is the likeliest owner of what follows, after those that the command chose.
    this.readers.splice(this.chosenCount, 0, ...found.map((format) => format.start()));
    return true;
  }
}
