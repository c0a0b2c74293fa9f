import { expect, test } from "vitest";
import { Page } from "../../../src/compact/core/page.ts";
import { trimmingExcerpt } from "../../../src/compact/parts/excerpts.ts";
import { firstOf } from "../../../src/compact/parts/steps.ts";

function trimmed(...lines) {
  const page = new Page(lines, 0, true);
  firstOf(trimmingExcerpt)(page);
  page.keep(page.remaining);
  return page.output;
}

test("empty gutter lines and a bare underline go", () => {
  expect(trimmed("  |", "7 |     let a = 0;", "  |         ^", "  |", "next")).toEqual(["7 |     let a = 0;", "next"]);
});

test("source lines stay, even if empty or made of carets", () => {
  const source = ["  7 |", "> 8 | ^^^", "  9 │ |"];
  expect(trimmed(...source)).toEqual(source);
});

test("an underline stays when labels hang from it", () => {
  const [source, underline, lead, label] = ["  3 | a + b", "    | ~ ^ ~", "    | |", "    | char *"];
  expect(trimmed(source, underline, lead, label)).toEqual([source, underline, label]);
});

test("bars and carets away from a source line stay", () => {
  const drawing = ["  |", "  | ^", "  |"];
  expect(trimmed(...drawing)).toEqual(drawing);
});
