import { expect, test } from "vitest";
import { compact } from "../../support/compact.ts";
import { SAMPLES } from "../../support/samples.ts";

const sample = (id) => SAMPLES.find((entry) => entry.id === id).raw;
const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");

test("a failing npm test comes out at under half its size", async () => {
  const raw = sample("node-test/tap-20");
  expect((await compact("npm test", raw, 1)).length).toBeLessThan(raw.length / 2);
});

test("a TAP failure's values stay, even where they look like the report's own keys", async () => {
  const values = "  expected:\n    duration_ms: 5\n    type: 'test'\n    ...\n";
  expect(await compact("npm test", sample("node-test/tap-20").replace("  expected:\n", values), 1)).toContain(values);
});

test("a test that has started and not ended stays", async () => {
  const raw = sample("node-test/tap-20");
  const cut = raw.slice(0, raw.indexOf("        not ok 4"));
  expect(await compact("npm test", cut)).toContain("# Subtest: rounds the tax");
});

test("ticks are not mocha's passes without its banner or totals", async () => {
  const ticks = lines(30, (index) => `    ✔ migrated table ${index}`);
  expect(await compact("npm run migrate", ticks)).toBe(ticks);
  expect(await compact("npm test", `> mocha test/\n${ticks}`)).not.toContain("table");
});

test("vitest's list of failures stays when the report is cut off", async () => {
  const raw = sample("vitest/v3");
  expect(await compact("npx vitest run | head -50", raw.slice(0, raw.indexOf("⎯")))).toContain("→ expected 495");
});

test("ticks that a test prints or compares stay", async () => {
  const tick = "   ✓ connected 12ms";
  const raw = sample("vitest/failing");
  expect(await compact("npm test", raw.replace("tax rate is 0.19\n", `${tick}\n`), 1)).toContain(tick);
  expect(await compact("npm test", raw.replace(/.*"items": \[.*/, tick), 1)).toContain(tick);
  expect(await compact("npm test", sample("jest/failing").replace("tax rate is 0.19", tick), 1)).toContain(tick);
});

test.each([
  ["npm test", false],
  ["npm test -- --verbose", true],
  ["pnpm jest --verbose", true],
])("%s names passing tests: %s", async (command, named) => {
  expect((await compact(command, sample("jest/verbose"))).includes("formats 4 cents")).toBe(named);
});

test("a stack keeps the frame that threw and the project's frames", async () => {
  const library = lines(12, (index) => `    at step${index} (/app/node_modules/router/index.js:${index + 1}:5)`);
  const shown = await compact("node server.js", `Error: no route\n${library}    at main (/app/server.js:9:3)\n`, 1);
  expect(shown).toMatch(/^Error: no route\n {4}at step0 .*\n {4}at main .*\n\[11 lines left out\]/);
});
