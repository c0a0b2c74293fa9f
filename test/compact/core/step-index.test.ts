import fc from "fast-check";
import { expect, test } from "vitest";
import { Page } from "../../../src/compact/core/page.ts";
import { mayStartWith, StepIndex } from "../../../src/compact/core/step-index.ts";
import { RECOGNISED } from "../../../src/compact/registry.ts";
import { planFor } from "../../support/compact.ts";
import { SAMPLES } from "../../support/samples.ts";

/** For each line, the patterns whose steps were called. */
function called(patterns, lines) {
  const page = new Page(lines, 0, true);
  const calls = lines.map(() => []);
  const index = new StepIndex(patterns.map((at) => ({ at, act: () => calls[page.position].push(at) })));
  for (; page.remaining > 0; page.keep()) index.offer(page);
  return calls;
}

const matching = (patterns, lines) => lines.map((line) => patterns.filter((pattern) => pattern.test(line)));
/** Enough for the index to start sorting. */
const WARM_UP = Array(1000).fill("");

test.each([
  [/^error: /, "e", true],
  [/^error: /, "w", false],
  [/^ {2}at /, "  a", true],
  [/^ {2}at /, "   a", false],
  [/^(?:remote: )?Total|^\[\d+\]/, "T", true],
  [/^(?:remote: )?Total|^\[\d+\]/, "]", false],
  [/failed$/, "x", true],
  [/^(?!ab)a/, "a", true],
  [/^error/i, "E", true],
])("%s at a line that starts with %j: %s", (pattern, start, possible) => {
  expect(mayStartWith(pattern, start)).toBe(possible);
});

test("no step of any format misses a line of any sample", async () => {
  const plans = await Promise.all(SAMPLES.map(({ command }) => planFor(command)));
  const readers = plans.flatMap((plan) => plan?.readers ?? []).map((start) => start());
  const steps = [...readers, ...RECOGNISED.map((format) => format.start())].flatMap((reader) => reader.steps);
  const patterns = [...new Map(steps.flatMap(({ at }) => (at ? [[String(at), at]] : []))).values()];
  const lines = [...WARM_UP, ...new Set(SAMPLES.flatMap(({ raw }) => raw.split("\n")))];
  expect(patterns.length).toBeGreaterThan(100);
  expect(called(patterns, lines)).toEqual(matching(patterns, lines));
});

test("nor does a step with any other pattern", () => {
  const atom = fc.constantFrom("a", " ", "é", ".", "\\S", "\\(", "\\?", "[^a]", "[\\] ]", "\\x61", "(a|)", "(?:b| a)");
  const assertion = fc.constantFrom("|", "|^", "$", "\\b", "\\B", "(?=.b)", "(?! a)", "(?<!a)", "(a)\\1");
  const repeated = fc.tuple(atom, fc.constantFrom("", "?", "*", "+?", "{2}", "{0,30}")).map((pair) => pair.join(""));
  const source = fc.array(fc.oneof(repeated, repeated, assertion), { maxLength: 4 }).map((parts) => parts.join(""));
  const line = fc.string({ unit: fc.constantFrom(..."ab é(?]", " ".repeat(12)), maxLength: 5 });
  const anyCase = fc.property(source, fc.array(line, { minLength: 60, maxLength: 60 }), (text, some) => {
    const [patterns, lines] = [[new RegExp(`^${text}`)], [...WARM_UP, ...some]];
    expect(called(patterns, lines).slice(WARM_UP.length)).toEqual(matching(patterns, some));
  });
  fc.assert(anyCase, { seed: 5, numRuns: 500 });
});
