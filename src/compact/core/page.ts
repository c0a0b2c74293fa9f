export type LineTest = RegExp | ((line: string) => boolean);

export const passes = (test: LineTest, line: string): boolean =>
  typeof test === "function" ? test(line) : test.test(line);

/** How far an output got: the last line that was left out, and how many lines with text were shown after it. */
export interface Trail {
  line: string | undefined;
  shownAfter: number;
}

const hasText = (line: string): boolean => /\S/.test(line);

/**
 * The whole lines that arrived together, with a cursor. A reader may look ahead freely, and gets past a line only by
 * saying what becomes of it, so nothing can vanish uncounted.
 *
 * A page may be shown raw instead of as filtered. What a reader writes must therefore not lean on what it wrote on an
 * earlier page: repeat a heading rather than continue under it.
 */
export class Page {
  readonly output: string[] = [];
  position = 0;
  /** The line at the cursor; empty past the end. */
  line: string;
  omitted = 0;
  shortened = 0;
  /** Where the last line with text that was left out stands, and how long the output was by then. */
  private lastOmission: { index: number; outputLength: number } | undefined;
  /** How many lines at the end were put off to the next page. */
  deferred = 0;
  mayDefer = false;
  /** False while the output is sure to equal the lines read. */
  changed: boolean;
  /** What readers match against: no colours, no overdrawn frames, no trailing carriage return. */
  private readonly lines: readonly string[];

  /**
   * @param raw the lines without their newlines
   * @param streamSize bytes of the stream so far, this page included
   * @param last no page follows
   * @param cleaned the lines as a terminal would show them
   */
  constructor(
    private readonly raw: readonly string[],
    readonly streamSize: number,
    readonly last: boolean,
    private readonly cleaned: readonly string[] = raw,
  ) {
    this.changed = cleaned !== raw;
    this.lines = this.changed ? cleaned.map((line) => (line.endsWith("\r") ? line.slice(0, -1) : line)) : raw;
    this.line = this.lines[0] ?? "";
  }

  /** The line at the cursor as the program wrote it. */
  get rawLine(): string {
    return this.raw[this.position] ?? "";
  }

  /** The lines from the cursor on, as the program wrote them. */
  get rawRest(): string[] {
    return this.raw.slice(this.position);
  }

  get remaining(): number {
    return this.lines.length - this.position;
  }

  /** The line at a distance from the cursor; undefined beyond this page. */
  peek(offset: number): string | undefined {
    return this.lines[this.position + offset];
  }

  /** As `peek`, but as the program wrote it. */
  peekRaw(offset: number): string | undefined {
    return this.raw[this.position + offset];
  }

  /** `count` lines from `offset` on. */
  slice(offset: number, count: number): string[] {
    return this.lines.slice(this.position + offset, this.position + offset + count);
  }

  /** `count` lines from the cursor on, as one text. */
  text(count: number): string {
    return this.slice(0, count).join("\n");
  }

  /** How many lines in a row pass the test, from `offset` on. Consume what you count, or time grows quadratically. */
  count(test: LineTest, offset = 0): number {
    const first = this.position + offset;
    let index = first;
    while (index < this.lines.length && passes(test, this.lines[index] as string)) index++;
    return index - first;
  }

  /** Shows lines, without their colours. */
  keep(count = 1): void {
    this.copy(this.cleaned, count);
  }

  /** Shows lines byte for byte: source code and other file content. */
  verbatim(count = 1): void {
    this.copy(this.raw, count);
  }

  /** Removes decoration that says nothing: rulers, blank lines, progress, usage hints. */
  drop(count = 1): void {
    this.changed ||= count > 0;
    this.advance(count);
  }

  /** Leaves content out. The recall line counts it. */
  omit(count = 1): void {
    this.changed ||= count > 0;
    const start = this.position;
    this.omitted += this.advance(count);
    let index = this.position - 1;
    while (index >= start && !hasText(this.lines[index] as string)) index--;
    if (index >= start) this.lastOmission = { index, outputLength: this.output.length };
  }

  get trail(): Trail | undefined {
    if (!this.lastOmission) return undefined;
    const { index, outputLength } = this.lastOmission;
    return { line: this.lines[index], shownAfter: this.output.slice(outputLength).filter(hasText).length };
  }

  /** Replaces lines by others that say all of the same. */
  restate(count: number, lines: string | readonly string[]): void {
    this.drop(count);
    if (typeof lines === "string") this.note(lines);
    else for (const line of lines) this.note(line);
  }

  /** Replaces lines by others that say less. The recall line counts them. */
  shorten(count: number, lines: string | readonly string[]): void {
    this.shortened += count;
    this.restate(count, lines);
  }

  /** Runs `read`, and takes back the lines that it showed, for the caller to show in another form. */
  capture(read: () => void): string[] {
    const from = this.output.length;
    read();
    return this.output.splice(from);
  }

  /** Gets past the lines that were read as a page of their own, and counts what was left out there. */
  pass(part: Page): void {
    if (part.lastOmission)
      this.lastOmission = { index: this.position + part.lastOmission.index, outputLength: this.output.length };
    this.omitted += part.omitted;
    this.shortened += part.shortened;
    this.drop(part.position);
  }

  /** Puts the rest of this page at the start of the next. False if the lines cannot wait and must be dealt with now. */
  defer(): boolean {
    if (!this.mayDefer) return false;
    this.deferred = this.remaining;
    this.drop(this.remaining);
    return true;
  }

  /** Adds a line of rtk's own, such as a count. Never a verdict. */
  note(line: string): void {
    this.changed = true;
    this.output.push(line);
  }

  private copy(source: readonly string[], count: number): void {
    const start = this.position;
    const end = start + this.advance(count);
    for (let index = start; index < end; index++) this.output.push(source[index] as string);
  }

  /** Gives the number of lines passed. */
  private advance(count: number): number {
    const passed = Math.min(count, this.remaining);
    this.position += passed;
    this.line = this.lines[this.position] ?? "";
    return passed;
  }
}
