import type { Reader, Step } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { atEveryLine } from "../parts/steps.ts";
import { durationIn } from "./log-duration.ts";
import { type Kind, LogKinds, newKind } from "./log-kinds.ts";
import { withoutStamp } from "./log-stamps.ts";

interface Folding {
  /** Lines that go on with the entry before them. Without it, each line is an entry. */
  continuation?: RegExp;
  /** A kind with fewer entries than this is rare, and all of it stays. */
  fewest: number;
  /** Lines that stay keep their colours too. */
  exact?: boolean;
}

/** The entries of one kind in a run of entries. */
interface Group {
  kind: Kind;
  all: number;
  /** Those that are not notable. */
  plain: number;
  exemplified: boolean;
}

interface Entry {
  line: string;
  size: number;
  group: Group;
  /** It stays even if its kind is common. */
  notable: boolean;
}

const LAST_ENTRIES_KEPT = 2;
const MOST_SUMMARY_LINES = 20;

/** Folds a log's common kinds of entry to one example with a count. Rare kinds, errors and slow entries stay. */
export class LogReader implements Reader {
  /** The first line of each kind of error on the latest page. */
  firstErrors: string[] = [];
  readonly steps: Step[] = [atEveryLine((page) => this.read(page))];
  private readonly kinds = new LogKinds();
  /** Entries left out whose example stood on an earlier page. */
  private readonly uncounted = new Map<Kind, { count: number; latest: string }>();

  constructor(private readonly folding: Folding) {}

  /** Takes that many lines as a log. */
  read(page: Page, lines: number = page.remaining): void {
    const entries = this.entriesAt(page, lines);
    if (page.last && lines === page.remaining) {
      for (const entry of entries.slice(-LAST_ENTRIES_KEPT)) markNotable(entry);
    }
    for (const { line, size, group, notable } of entries) {
      if (notable || group.kind.seen < this.folding.fewest) this.show(page, size);
      else if (group.exemplified) page.omit(size);
      else if (group.kind.seen > group.all) this.omitLate(page, size, group.kind, line);
      else {
        this.show(page, size);
        if (group.plain > 1) page.note(`[+${group.plain - 1} similar]`);
        group.exemplified = true;
      }
    }
  }

  summary(): string[] {
    const commonest = [...this.uncounted.values()].sort((a, b) => b.count - a.count).slice(0, MOST_SUMMARY_LINES);
    return commonest.map(({ count, latest }) => `[+${count} similar, the last:] ${latest}`);
  }

  private entriesAt(page: Page, lines: number): Entry[] {
    const entries: Entry[] = [];
    const groups = new Map<Kind, Group>();
    // Errors are remembered for one page only, so that a live server's error shows each time it happens.
    const errors = new Map<Kind, Map<string, Kind>>();
    this.firstErrors = [];
    const { continuation } = this.folding;
    for (let offset = 0, size = 0; offset < lines; offset += size) {
      size = continuation ? 1 + page.count(continuation, offset + 1) : 1;
      const line = page.peek(offset) ?? "";
      const body = size === 1 ? "" : page.slice(offset + 1, size - 1).join("\n");
      let kind = this.kinds.of(line, body);
      if (kind.isError) {
        const previous = entries.at(-1);
        if (!errors.has(kind)) {
          errors.set(kind, new Map());
          this.firstErrors.push(line);
          // What happened just before often names the request.
          if (previous) markNotable(previous);
        }
        kind = sameError(errors.get(kind) ?? new Map(), line);
      }
      kind.seen++;
      const group = groups.get(kind) ?? { kind, all: 0, plain: 0, exemplified: false };
      if (group.all++ === 0) groups.set(kind, group);
      const notable = isOutlier(kind, durationIn(line)) || kind.isData;
      if (!notable) group.plain++;
      entries.push({ line, size, group, notable });
    }
    return entries;
  }

  private omitLate(page: Page, size: number, kind: Kind, latest: string): void {
    const earlier = this.uncounted.get(kind);
    if (earlier) {
      earlier.count++;
      earlier.latest = latest;
    } else this.uncounted.set(kind, { count: 1, latest });
    page.omit(size);
  }

  private show(page: Page, size: number): void {
    if (this.folding.exact) page.verbatim(size);
    else page.keep(size);
  }
}

function markNotable(entry: Entry): void {
  if (!entry.notable) entry.group.plain--;
  entry.notable = true;
}

/** An error folds only with those that differ from it in time alone. */
function sameError(variants: Map<string, Kind>, line: string): Kind {
  const key = withoutStamp(line);
  const kind = variants.get(key) ?? newKind(true);
  variants.set(key, kind);
  return kind;
}

/** Whether an entry took five times as long as the usual ones of its kind, and long enough to notice. */
function isOutlier(kind: Kind, duration: number): boolean {
  const outlier = kind.seen > 1 && duration >= 100 && duration > 5 * kind.slowest;
  // An outlier raises the bar slowly: the next one shows too, but a lasting change soon folds.
  kind.slowest = outlier ? Math.max(1, kind.slowest * 1.5) : Math.max(kind.slowest, duration);
  return outlier;
}
