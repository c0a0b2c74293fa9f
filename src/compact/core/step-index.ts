import type { Step } from "./format.ts";
import type { Page } from "./page.ts";

/** Sorting the steps takes a millisecond or two, which only a long output pays back. */
const LINES_BEFORE_SORTING = 1000;
const DEEPEST_INDENT = 24;
/** Text in a script with thousands of letters must not grow the index without end. */
const MOST_LEADS = 2000;
const SPACE = 0x20;
const END_OF_LINE = 0x10000;
const TOKEN = /\\(?:x..|u.{4}|.)|\[(?:\\.|[^\]\\])*\]|\(\?[:=]|\{[\d,]+\}|./g;
const SYNTAX = /^(?:[()|^$*+?]|\(\?[:=]|\{[\d,]+\})$/;
/** Named groups, other lookarounds and backreferences: what they accept cannot be told from part of a line. */
const NEEDS_WHOLE_LINE = /\(\?[^:=]|\\[1-9k]/;

/** Tries steps in order, skipping those that a line's lead rules out. The lead is its indent and the next character. */
export class StepIndex {
  private readonly byLead = new Map<number, readonly Step[]>();
  private lines = 0;

  constructor(private readonly steps: readonly Step[]) {}

  /** Whether a step consumed the line at the cursor. */
  offer(page: Page): boolean {
    const { line, position } = page;
    const steps = this.stepsFor(line);
    for (let index = 0; index < steps.length; index++) {
      const step = steps[index] as Step;
      if (step.at !== undefined && !step.at.test(line)) continue;
      step.act(page);
      if (page.position !== position) return true;
    }
    return false;
  }

  private stepsFor(line: string): readonly Step[] {
    if (this.lines < LINES_BEFORE_SORTING) {
      this.lines = (this.lines + 1) | 0;
      return this.steps;
    }
    let indent = 0;
    let next = END_OF_LINE;
    for (; indent < line.length; indent++) {
      const code = line.charCodeAt(indent);
      if (code === SPACE && indent < DEEPEST_INDENT) continue;
      next = code;
      break;
    }
    const lead = (next << 5) | indent;
    return this.byLead.get(lead) ?? this.sort(lead, line, indent);
  }

  private sort(lead: number, line: string, indent: number): readonly Step[] {
    if (this.byLead.size >= MOST_LEADS) return this.steps;
    const isBlank = indent === line.length;
    const start = line.slice(0, indent + 1);
    const steps = this.steps.filter(({ at }) => !at || (isBlank ? at.test(line) : mayStartWith(at, start)));
    this.byLead.set(lead, steps);
    return steps;
  }
}

const lenient = new WeakMap<RegExp, RegExp>();

/** False only if the pattern matches no line that starts like this: each of its parts is let off where `start` ends. */
export function mayStartWith(pattern: RegExp, start: string): boolean {
  if (pattern.flags !== "" || NEEDS_WHOLE_LINE.test(pattern.source)) return true;
  const letOff = (token: string): string => (SYNTAX.test(token) ? token : `(?:$|${token})`);
  const relaxed = lenient.get(pattern) ?? new RegExp(pattern.source.replace(TOKEN, letOff));
  lenient.set(pattern, relaxed);
  return relaxed.test(start);
}
