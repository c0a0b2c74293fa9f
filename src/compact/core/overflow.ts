import { fitted } from "./fit.ts";
import { decode, encode } from "./lines.ts";
import { soundsLikeTrouble } from "./trouble.ts";

/** Claude Code cuts a command's output at this many characters. Anything shorter can be read whole, and stays exact. */
export const SHOWN_WHOLE = 30_000;
/** Of a command that failed it shows this many: the start and the end of the first 30,000. */
const SHOWN_OF_A_FAILURE = 10_000;
/** How test runners and compilers report a failure. A server's log of errors has none of these. */
const FAILURE_REPORT =
  /^ {0,8}(?:FAIL(?:ED)?[ \t:]|--- FAIL: |[●✖] \S|not ok \d|== (?:FAILURES|ERRORS)$|[Ff]ailures:$|\d+ failing$|\d+\) .{1,300} › |ERROR: test|error\[E\d)|\berror TS\d|:\d+: error: /m;
/** For the recall line, and what the agent or the rest of the shell line adds. */
const MARGIN = 500;
const LEAST_FOR_THE_END = 4000;
const LEAST_FOR_A_PART = 800;
const MOST_HELD = 2 << 20;

/** Holds back a failure's report that grows too long, so that rtk chooses what is cut and the totals reach the model. */
export class Overflow {
  size = 0;
  private held: Buffer[] = [];
  private reportsFailure = false;
  private ending: "failed" | "other" | undefined;

  get full(): boolean {
    return this.size > MOST_HELD;
  }

  /** No more output is to come than what has been read. */
  expectEnd(exit: number | undefined): void {
    this.ending = exit ? "failed" : "other";
  }

  /** Whether it has taken these bytes, which would follow the `shown` ones. */
  takes(bytes: Buffer, shown: number): boolean {
    if (shown > SHOWN_WHOLE) return false;
    this.reportsFailure ||= FAILURE_REPORT.test(bytes.toString());
    const fails = this.reportsFailure || this.ending === "failed";
    if (this.size === 0 && (!fails || shown + bytes.length <= SHOWN_OF_A_FAILURE / 2)) return false;
    this.held.push(Buffer.from(bytes));
    this.size += bytes.length;
    return true;
  }

  /** Gives up what it holds: whole, and cut down if that is too long. */
  release(shown: number): { whole: Buffer; cut?: { bytes: Buffer; omitted: number; shortened: number } } {
    const whole = Buffer.concat(this.held);
    [this.held, this.size] = [[], 0];
    const { text, escaped } = decode(whole);
    const room = this.roomAfter(shown);
    if (text.length <= room || whole.includes(0) || !(this.reportsFailure || soundsLikeTrouble(text))) return { whole };
    const { lines, ...counts } = fitted(text.split("\n"), room);
    return { whole, cut: { bytes: encode(lines.join("\n"), escaped), ...counts } };
  }

  private roomAfter(shown: number): number {
    // While the run goes on, each part leaves room for later ones and for the end.
    if (!this.ending) return Math.max(LEAST_FOR_A_PART, (SHOWN_WHOLE - 2 * LEAST_FOR_THE_END - shown) / 3);
    return Math.max(LEAST_FOR_THE_END, (this.ending === "failed" ? SHOWN_OF_A_FAILURE : SHOWN_WHOLE) - MARGIN - shown);
  }
}
