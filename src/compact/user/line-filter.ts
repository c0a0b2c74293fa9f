import { toReplacement } from "../../config/rust-regex.ts";
import type { LineFilter } from "../../config/schemas.ts";
import type { FormatStep, Reader } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { atEveryLine } from "../parts/steps.ts";

export const GAP = "...";

/** Applies one of the user's filters: replace, strip and keep, truncate, head and tail, then the cap on lines. */
export class LineFilterReader implements Reader {
  readonly steps: FormatStep[] = [atEveryLine((page) => this.read(page))];
  private readonly replacements: [RegExp, string][];
  private readonly head: number;
  private shown = 0;
  private shownText = false;
  private inGap = false;

  constructor(private readonly filter: LineFilter) {
    this.replacements = (filter.replace ?? []).map(({ pattern, replacement }) => [
      new RegExp(pattern, `${pattern.flags}g`),
      toReplacement(replacement),
    ]);
    this.head = filter.head_lines ?? (filter.tail_lines === undefined ? Infinity : 0);
  }

  read(page: Page): void {
    const { tail_lines: tail = 0, max_lines: cap = Infinity } = this.filter;
    const edited = Array.from({ length: page.remaining }, (_, offset) => this.edit(page.peek(offset) ?? ""));
    let toCome = edited.filter((line) => line !== undefined).length;
    for (const line of edited) {
      if (line === undefined || this.shown >= cap) page.omit();
      else if (this.shown < this.head) this.show(page, line);
      else if (toCome > tail) {
        this.inGap = this.head > 0;
        page.omit();
      }
      // Whether these are the last lines is known only when the output ends.
      else if (page.defer()) return;
      else this.show(page, line);
      if (line !== undefined) toCome--;
    }
  }

  summary(exit: number | undefined): string[] {
    const { on_empty: message } = this.filter;
    return message !== undefined && exit === 0 && !this.shownText ? [message] : [];
  }

  /** What the filter makes of a line; undefined if it removes it. */
  private edit(original: string): string | undefined {
    const { strip_lines_matching: strip, keep_lines_matching: keep, truncate_lines_at: width = Infinity } = this.filter;
    const line = this.replacements.reduce((text, [pattern, by]) => text.replace(pattern, by), original);
    const matches = (pattern: RegExp): boolean => pattern.test(line);
    if (strip?.some(matches) || (keep?.length && !keep.some(matches))) return undefined;
    if (line.length <= width) return line;
    const characters = [...line.slice(0, 2 * width + 2)];
    return characters.length <= width ? line : `${characters.slice(0, Math.max(0, width - 3)).join("")}...`;
  }

  private show(page: Page, line: string): void {
    if (this.inGap) page.note(GAP);
    this.inGap = false;
    this.shown++;
    this.shownText ||= line.trim() !== "";
    if (line !== page.line) page.shorten(1, line);
    else if (this.filter.strip_ansi) page.keep();
    else page.verbatim();
  }
}
