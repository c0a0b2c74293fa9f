import type { Config } from "../../config/config.ts";
import type { ExampleResult } from "../../config/problems.ts";
import type { LineFilter } from "../../config/schemas.ts";
import { Page } from "../core/page.ts";
import { GAP, LineFilterReader } from "./line-filter.ts";

/** The Rust rtk writes such a line where this one has its recall line. */
const RUST_COUNT = /^\.\.\. \(\d+ lines (omitted|truncated)\)$/;

/** Runs each `[[tests.NAME]]` through its filter alone: an example may be of any size, and has no recall line. */
export function filterExamples({ filters, tests }: Config): ExampleResult[] {
  return Object.entries(tests).flatMap(([name, examples]) =>
    examples.map(({ name: title = "the example", input, expected, exit = 0 }, index) => {
      const path = ["tests", name, index];
      const filter = Object.hasOwn(filters, name) ? filters[name] : undefined;
      if (!filter) return { path, failure: `this file has no [filters.${name}]` };
      const [wanted, actual] = [linesOf(expected), run(filter, input, exit)].map(comparable);
      if (wanted === actual) return { path };
      return { path, failure: `${title} failed\n  expected ${wanted}\n  but got  ${actual}` };
    }),
  );
}

function run(filter: LineFilter, input: string, exit: number): string[] {
  const page = new Page(linesOf(input), input.length, true);
  const reader = new LineFilterReader(filter);
  reader.read(page);
  return [...page.output, ...reader.summary(exit)];
}

const linesOf = (text: string): string[] => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/));

function comparable(lines: readonly string[]): string {
  const content = lines.filter((line) => line !== GAP && !RUST_COUNT.test(line));
  return JSON.stringify(content.join("\n").trimEnd());
}
