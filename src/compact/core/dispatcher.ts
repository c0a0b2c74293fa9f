import { type Format, type Nest, offerLine, type Plan, type Reader } from "./format.ts";
import type { Page } from "./page.ts";
import { keepUnknownLine } from "./repeats.ts";

/** A test run in a task in a CI log is as deep as outputs nest. */
const DEEPEST = 3;

/** Offers each line to the readers at work, and starts a format when its signature appears. */
export class Dispatcher {
  private readonly readers: Reader[];
  private readonly chosenCount: number;
  private waiting: readonly Format[];
  private readonly nest: Nest = (...readers) => {
    const recognised = this.depth < DEEPEST ? this.plan.recognised : [];
    return new Dispatcher({ ...this.plan, readers: readers.map((reader) => () => reader), recognised }, this.depth + 1);
  };

  constructor(
    private readonly plan: Plan,
    private readonly depth = 0,
  ) {
    this.readers = plan.readers.map((start) => start(this.nest));
    this.chosenCount = this.readers.length;
    this.waiting = plan.recognised;
  }

  read(page: Page): void {
    while (page.remaining > 0) {
      if (this.offer(page)) continue;
      if (this.plan.exact) page.verbatim();
      else if (!this.recognise(page)) keepUnknownLine(page);
    }
  }

  digest(whole: string): string[] | undefined {
    return this.readers.find((reader) => reader.digest)?.digest?.(whole);
  }

  summary(exit: number | undefined): string[] {
    return this.readers.flatMap((reader) => reader.summary?.(exit) ?? []);
  }

  private offer(page: Page): boolean {
    return this.readers.some(({ steps }) => offerLine(steps, page));
  }

  /** Starts the formats whose signature is at the cursor. Whether one of them consumed it. */
  private recognise(page: Page): boolean {
    const { line } = page;
    const found = this.waiting.filter(({ signatures }) => signatures?.some((signature) => signature.test(line)));
    if (found.length === 0) return false;
    this.waiting = this.waiting.filter((format) => !found.includes(format));
    // The newest format is the likeliest owner of what follows, after those that the command chose.
    this.readers.splice(this.chosenCount, 0, ...found.map((format) => format.start(undefined, this.nest)));
    return this.offer(page);
  }
}
