import type { Format, Plan, Reader } from "./format.ts";
import type { Page } from "./page.ts";
import { keepUnknownLine } from "./repeats.ts";

/** Offers each line to the readers at work, and starts a format when its signature appears. */
export class Dispatcher {
  private readonly readers: Reader[];
  private readonly chosenCount: number;
  private waiting: readonly Format[];
  private anySignature: RegExp | undefined;

  constructor(private readonly plan: Plan) {
    this.readers = plan.readers.map((start) => start());
    this.chosenCount = this.readers.length;
    this.waiting = plan.recognised;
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
    if (this.waiting.length === 0) return false;
    // One anchored pattern rejects an ordinary line far faster than every signature in turn.
    this.anySignature ??= new RegExp(
      `^(?:${this.waiting.flatMap((format) => format.signature?.source.slice(1) ?? []).join("|")})`,
    );
    if (!this.anySignature.test(line)) return false;
    const found = this.waiting.filter((format) => format.signature?.test(line));
    if (found.length === 0) return false;
    this.waiting = this.waiting.filter((format) => !found.includes(format));
    this.anySignature = undefined;
    // The newest format is the likeliest owner of what follows, after those that the command chose.
    this.readers.splice(this.chosenCount, 0, ...found.map((format) => format.start()));
    return true;
  }
}
