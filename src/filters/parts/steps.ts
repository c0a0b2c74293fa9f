import type { Call } from "../../shell/wrappers.ts";
import type { Format } from "../core/format.ts";
import { type LineTest, type Page, passes } from "../core/page.ts";

/** Consumes lines at the cursor if it knows them, and none otherwise. */
export type Step = (page: Page) => void;

/** A format made of steps, tried in order. `steps` runs once per stream, so the steps may hold state. */
export function formatOf(id: string, signature: RegExp | undefined, steps: (call?: Call) => Step[]): Format {
  return { id, signature, start: (call) => ({ read: firstOf(...steps(call)) }) };
}

/** One signature from the patterns of several lines. */
export const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));

export function firstOf(...steps: Step[]): Step {
  return (page) => {
    const before = page.position;
    for (const step of steps) {
      step(page);
      if (page.position > before) return;
    }
  };
}

/** Decoration: removed without a trace. */
export function dropping(test: LineTest): Step {
  return (page) => page.drop(page.count(test));
}

/** Content that is known to be noise, such as passing tests: counted in the recall line. */
export function omitting(test: LineTest): Step {
  return (page) => page.omit(page.count(test));
}

/** A line that announces work is left out once the next line shows that the work ended. After a hang, it stays. */
export function omittingBefore(announcement: RegExp, next: LineTest): Step {
  return (page) => {
    if (announcement.test(page.line) && passes(next, page.peek(1) ?? "")) page.omit();
  };
}

/** Lines that later steps and other formats must not touch. */
export function keeping(test: LineTest): Step {
  return (page) => page.keep(page.count(test));
}

/** Says a line in fewer words, with every fact still in it. */
export function restating(pattern: RegExp, replacement: string): Step {
  return (page) => {
    if (pattern.test(page.line)) page.restate(1, page.line.replace(pattern, replacement));
  };
}

/** Applies steps only from a line that matches `from` up to, but not including, one that matches `until`. */
export function between(from: RegExp, until: RegExp, ...steps: Step[]): Step {
  const step = firstOf(...steps);
  let inside = false;
  return (page) => {
    inside = from.test(page.line) || (inside && !until.test(page.line));
    if (inside) step(page);
  };
}
