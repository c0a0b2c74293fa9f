import type { Call } from "../../command/call.ts";
import { type Action, type Format, type FormatStep, offerLine } from "../core/format.ts";
import { type LineTest, passes } from "../core/page.ts";

type Steps = (FormatStep | FormatStep[])[];

/** A format made of steps, tried in order. `steps` runs once per stream, so the steps may hold state. */
export function formatOf(id: string, signatures: RegExp[], steps: (call?: Call) => Steps): Format {
  return { id, signatures, start: (call) => ({ steps: steps(call).flat() }) };
}

/** Acts at the lines that match. */
export const at = (pattern: RegExp, act: Action): FormatStep => ({ at: pattern, act });

export const atEveryLine = (act: Action): FormatStep => ({ at: undefined, act });

export function firstOf(...steps: Steps): Action {
  const all = steps.flat();
  return (page) => void offerLine(all, page);
}

/** Decoration: removed without a trace. */
export const dropping = (pattern: RegExp): FormatStep => at(pattern, (page) => page.drop(1 + page.count(pattern, 1)));

/** Content that is known to be noise, such as passing tests: counted in the recall line. */
export const omitting = (pattern: RegExp): FormatStep => at(pattern, (page) => page.omit(1 + page.count(pattern, 1)));

/** Lines that later steps and other formats must not touch. */
export const keeping = (pattern: RegExp): FormatStep => at(pattern, (page) => page.keep(1 + page.count(pattern, 1)));

/** A line that announces work is left out once the next line shows that the work ended. After a hang, it stays. */
export function omittingBefore(announcement: RegExp, next: LineTest): FormatStep {
  return at(announcement, (page) => {
    if (passes(next, page.peek(1) ?? "")) page.omit();
  });
}

/** Says a line in fewer words, with every fact still in it. */
export function restating(pattern: RegExp, replacement: string): FormatStep {
  return at(pattern, (page) => page.restate(1, page.line.replace(pattern, replacement)));
}

/** Applies steps only from a line that matches one of `from` up to, but not including, one that matches `until`. */
export function between(from: RegExp[], until: RegExp, ...steps: Steps): FormatStep[] {
  const section = new Section(from, until);
  const whileInside = ({ at, act }: FormatStep): FormatStep => ({
    at,
    act: (page) => void (section.inside && act(page)),
  });
  return [...section.steps, ...steps.flat().map(whileInside)];
}

/** Follows whether the cursor is in a section of the output. Its steps consume nothing. */
export class Section {
  readonly steps: FormatStep[];

  constructor(
    from: RegExp[],
    until: RegExp,
    public inside = false,
  ) {
    const setting =
      (inside: boolean): Action =>
      () => {
        this.inside = inside;
      };
    this.steps = [at(until, setting(false)), ...from.map((pattern) => at(pattern, setting(true)))];
  }
}
