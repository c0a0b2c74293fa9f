import type { Format, Plan, Reader, Step } from "./format.ts";
import type { Page } from "./page.ts";
import { keepUnknownLine } from "./repeats.ts";
import { StepIndex } from "./step-index.ts";

/**
 * Trying every signature is most of what an unknown line costs. After this many in vain, only a sample of the lines is
 * tried, and later a thinner one: a format may then start late, which only saves less. The steps are primes, so that no
 * rhythm of lines escapes them.
 */
const PATIENCE = 2000;
const SAMPLING = 61;
const LONG_PATIENCE = 50_000;
const THIN_SAMPLING = 509;

/** Offers each line to the readers at work, and starts a format when its signature appears. */
export class Dispatcher {
  private readonly readers: Reader[];
  private readonly chosenCount: number;
  private waiting: readonly Format[];
  private steps: StepIndex;
  /** Unknown lines since a format last started. */
  private misses = 0;

  constructor(private readonly plan: Plan) {
    this.readers = plan.readers.map((start) => start());
    this.chosenCount = this.readers.length;
    this.waiting = plan.recognised;
    this.steps = this.indexSteps();
  }

  read(page: Page): void {
    const { exact } = this.plan;
    while (page.remaining > 0) {
      if (this.steps.offer(page)) continue;
      if (exact) page.verbatim();
      else if (!this.isDue() || !this.recognise(page)) keepUnknownLine(page);
    }
  }

  digest(whole: string): string[] | undefined {
    return this.readers.find((reader) => reader.digest)?.digest?.(whole);
  }

  summary(exit: number | undefined): string[] {
    return this.readers.flatMap((reader) => reader.summary?.(exit) ?? []);
  }

  private isDue(): boolean {
    const misses = this.misses;
    this.misses = (misses + 1) | 0;
    return misses < PATIENCE || misses % (misses < LONG_PATIENCE ? SAMPLING : THIN_SAMPLING) === 0;
  }

  /** Starts the formats whose signature is at the cursor. Whether one of them consumed it. */
  private recognise(page: Page): boolean {
    const { line } = page;
    const found = this.waiting.filter(({ signatures }) => signatures?.some((signature) => signature.test(line)));
    if (found.length === 0) return false;
    this.waiting = this.waiting.filter((format) => !found.includes(format));
    this.misses = 0;
    // The newest format is the likeliest owner of what follows, after those that the command chose.
    this.readers.splice(this.chosenCount, 0, ...found.map((format) => format.start()));
    this.steps = this.indexSteps();
    return this.steps.offer(page);
  }

  private indexSteps(): StepIndex {
    const shields = this.waiting.flatMap(({ shields, signatures = [] }) => (shields ? signatures : []));
    const raising = shields.map((at): Step => ({ at, act: (page) => void this.recognise(page) }));
    return new StepIndex([...this.readers.flatMap(({ steps }) => steps), ...raising]);
  }
}
