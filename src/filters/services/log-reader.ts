import type { Reader } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { type Kind, LogKinds } from "./log-kinds.ts";
import { withoutStamp } from "./log-stamps.ts";

interface Folding {
  /** How many lines from `offset` on make one entry; 0 if none starts there. */
  entrySize(page: Page, offset: number): number;
  /** A kind with fewer entries than this is rare, and all of it stays. */
  fewest: number;
  /** Lines that stay keep their colours too. */
  exact?: boolean;
}

interface Entry {
  line: string;
  size: number;
  kind: Kind;
  /** It stays even if its kind is common. */
  notable: boolean;
}

const DURATION =
  /[ =:(](\d{1,9}(?:\.\d{1,9})?) ?(ms|s)\b|(?:ms|uration|latency|[tT]ime)"?[=:] ?(\d{1,7}(?:\.\d{1,9})?)(?![\d:T-])/;
const LAST_ENTRIES_KEPT = 2;
const MOST_SUMMARY_LINES = 20;

/** Folds a log's common kinds of entry to one example with a count. Rare kinds, errors and slow entries stay. */
export class LogReader implements Reader {
  /** The first line of each kind of error on the latest page. */
  firstErrors: string[] = [];
  private readonly kinds = new LogKinds();
  /** Entries left out whose example stood on an earlier page. */
  private readonly uncounted = new Map<Kind, { count: number; latest: string }>();

  constructor(private readonly folding: Folding) {}

  read(page: Page): void {
    const entries = this.entriesAt(page);
    if (page.last && entries.reduce((sum, { size }) => sum + size, 0) === page.remaining) {
      for (const entry of entries.slice(-LAST_ENTRIES_KEPT)) entry.notable = true;
    }
    const counts = new Map<Kind, { all: number; plain: number }>();
    for (const { kind, notable } of entries) {
      const count = counts.get(kind) ?? { all: 0, plain: 0 };
      count.all++;
      if (!notable) count.plain++;
      counts.set(kind, count);
    }
    const exemplified = new Set<Kind>();
    for (const { line, size, kind, notable } of entries) {
      const { all = 0, plain = 0 } = counts.get(kind) ?? {};
      if (notable || kind.seen < this.folding.fewest) this.show(page, size);
      else if (exemplified.has(kind)) page.omit(size);
      else if (kind.seen > all) this.omitLate(page, size, kind, line);
      else {
        this.show(page, size);
        if (plain > 1) page.note(`[+${plain - 1} similar]`);
        exemplified.add(kind);
      }
    }
  }

  summary(): string[] {
    const commonest = [...this.uncounted.values()].sort((a, b) => b.count - a.count).slice(0, MOST_SUMMARY_LINES);
    return commonest.map(({ count, latest }) => `[+${count} similar, the last:] ${latest}`);
  }

  private entriesAt(page: Page): Entry[] {
    const entries: Entry[] = [];
    // Errors are remembered for one page only, so that a live server's error shows each time it happens.
    const errors = new Map<Kind, Map<string, Kind>>();
    this.firstErrors = [];
    for (let offset = 0, size = 0; offset < page.remaining; offset += size) {
      size = this.folding.entrySize(page, offset);
      if (size === 0) break;
      const line = page.peek(offset) ?? "";
      const body = size === 1 ? "" : page.slice(offset + 1, size - 1).join("\n");
      let kind = this.kinds.of(line, body);
      if (kind.isError) {
        const previous = entries.at(-1);
        if (!errors.has(kind)) {
          errors.set(kind, new Map());
          this.firstErrors.push(line);
          // What happened just before often names the request.
          if (previous) previous.notable = true;
        }
        kind = sameError(errors.get(kind) ?? new Map(), line);
      }
      kind.seen++;
      entries.push({ line, size, kind, notable: isOutlier(kind, line) || !/[A-Za-z]/.test(line) });
    }
    return entries;
  }

  private omitLate(page: Page, size: number, kind: Kind, latest: string): void {
    this.uncounted.set(kind, { count: (this.uncounted.get(kind)?.count ?? 0) + 1, latest });
    page.omit(size);
  }

  private show(page: Page, size: number): void {
    if (this.folding.exact) page.verbatim(size);
    else page.keep(size);
  }
}

/** An error folds only with those that differ from it in time alone. */
function sameError(variants: Map<string, Kind>, line: string): Kind {
  const key = withoutStamp(line);
  const kind = variants.get(key) ?? { isError: true, seen: 0, slowest: 0 };
  variants.set(key, kind);
  return kind;
}

/** Whether an entry took five times as long as the usual ones of its kind, and long enough to notice. */
function isOutlier(kind: Kind, line: string): boolean {
  const [, amount, unit, bare] = DURATION.exec(line) ?? [];
  const duration = Number(amount ?? bare ?? 0) * (unit === "s" ? 1000 : 1);
  const outlier = kind.seen > 1 && duration >= 100 && duration > 5 * kind.slowest;
  // An outlier raises the bar slowly: the next one shows too, but a lasting change soon folds.
  kind.slowest = outlier ? Math.max(1, kind.slowest * 1.5) : Math.max(kind.slowest, duration);
  return outlier;
}
