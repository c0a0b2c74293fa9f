import type { FormatStep, Reader } from "../core/format.ts";
import { charactersIn, detached } from "../core/lines.ts";
import { SHOWN_WHOLE } from "../core/overflow.ts";
import type { Page } from "../core/page.ts";
import { atEveryLine } from "../parts/steps.ts";
import { type Kind, LogKinds, newKind } from "./log-kinds.ts";
import { withoutStamp } from "./log-stamps.ts";
import { oddNumbers } from "./odd-numbers.ts";

interface Folding {
  /** Lines that go on with the entry before them. Without it, each line is an entry. */
  continuation?: RegExp;
  /** A kind with fewer entries than this is rare, and all of it stays. */
  fewest: number;
  /** For a script's output, in which names and numbers may be its results: whether these are sure not to be. */
  isRoutine?(line: string, count: number): boolean;
  /** Lines that stay keep their colours too. */
  exact?: boolean;
}

/** The entries of one kind in a run of entries. */
interface Group {
  kind: Kind;
  entries: Entry[];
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
const RECENT_LINES = 40;
const MOST_CHARACTERS_OF_RECENT_LINES = 2 << 20;

/** Folds a log's common kinds of entry to one example with a count. Rare kinds, errors and odd numbers stay. */
export class LogReader implements Reader {
  /** The first line of each kind of error on the latest page. */
  firstErrors: string[] = [];
  readonly steps: FormatStep[] = [atEveryLine((page) => this.read(page))];
  private readonly kinds = new LogKinds();
  /** Entries left out whose example stood on an earlier page. */
  private readonly uncounted = new Map<Kind, { count: number; latest: string }>();
  private recentCharacters = 0;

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
      else if (group.kind.seen > group.entries.length) this.omitLate(page, size, group.kind, line);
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
    const beforeErrors: Entry[] = [];
    const groups = new Map<Kind, Group>();
    // Errors are remembered for one page only, so that a live server's error shows each time it happens.
    const errors = new Map<Kind, Map<string, Kind>>();
    this.firstErrors = [];
    const { continuation, isRoutine } = this.folding;
    const isHuge = page.streamSize > SHOWN_WHOLE;
    for (let offset = 0, size = 0; offset < lines; offset += size) {
      size = continuation ? 1 + page.count(continuation, offset + 1) : 1;
      const line = page.peek(offset) ?? "";
      const body = size === 1 ? "" : page.slice(offset + 1, size - 1).join("\n");
      let kind = this.kinds.of(line, body, isHuge && !isRoutine);
      if (kind.isError) {
        const previous = entries.at(-1);
        if (!errors.has(kind)) {
          errors.set(kind, new Map());
          this.firstErrors.push(line);
          // What happened just before often names the request.
          if (previous) beforeErrors.push(previous);
        }
        kind = sameError(errors.get(kind) ?? new Map(), line);
      }
      kind.seen++;
      const group = groups.get(kind) ?? { kind, entries: [], plain: 0, exemplified: false };
      const entry = { line, size, group, notable: false };
      if (group.plain++ === 0) groups.set(kind, group);
      group.entries.push(entry);
      entries.push(entry);
    }
    for (const entry of beforeErrors) markNotable(entry);
    for (const group of groups.values()) this.markOdd(group, isHuge);
    return entries;
  }

  private markOdd({ kind, entries }: Group, isHuge: boolean): void {
    if (kind.isError) return;
    const known = kind.recent.length;
    const lines = [...kind.recent, ...entries.map(({ line }) => line)];
    this.remember(kind, lines.slice(-RECENT_LINES));
    if (kind.seen < this.folding.fewest) return;
    const { odd, varies } = oddNumbers(lines, known);
    const areResults =
      kind.isData || (varies && !isHuge && this.folding.isRoutine?.(lines[0] ?? "", kind.seen) === false);
    // The first of a kind is its example anyway.
    odd.delete(0);
    for (const [index, entry] of entries.entries()) if (areResults || odd.has(known + index)) markNotable(entry);
  }

  private remember(kind: Kind, lines: readonly string[]): void {
    const growth = charactersIn(lines) - charactersIn(kind.recent);
    if (this.recentCharacters + growth > MOST_CHARACTERS_OF_RECENT_LINES) return;
    this.recentCharacters += growth;
    kind.recent = lines.map(detached);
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
