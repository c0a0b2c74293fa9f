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

test.each([
  ["npx mocha", "✔", "", "  60 passing (4s)"],
  ["npx jest", "✓", "PASS src/a.test.js\n", "Tests: 60 passed"],
])("%s: headings with nothing under them go", async (command, tick, start, totals) => {
  const suites = lines(60, (n) => `  suite ${n}\n    when empty\n      ${tick} works`);
  const shown = await compact(command, `${start}${suites}\n${totals}\n`);
  expect(shown).not.toMatch(/suite|when empty/);
  expect(shown).toContain(totals);
});

test("a heading stays over what a test printed, a pending test, and a test that has not ended", async () => {
  const passes = lines(30, (n) => `    ✔ works ${n}`);
  const raw = `  prints\n${passes}hello\n\n  pends\n${passes}    - later\n\n  hangs\n`;
  expect(await compact("npx mocha", raw)).toMatch(/^ {2}prints\nhello\n\n {2}pends\n {4}- later\n\n {2}hangs\n/);
});

test("failures with one cause are shown once, and the others keep their names and places", async () => {
  const message = (n) => `Error: connect ECONNREFUSED to the database of the shop at port ${n === 5 ? 6379 : 5432}`;
  const report = lines(
    9,
    (n) => `  ${n + 1}) cart\n       case ${n}:\n     ${message(n)}\n      at run (test/a.js:${n}:1)\n`,
  );
  const shown = await compact("npx mocha", `  0 passing (1s)\n  9 failing\n\n${report}`, 9);
  expect(shown.match(/port \d+/g)).toEqual(["port 5432", "port 6379"]);
  expect(shown).toContain("  2) cart > case 1: [same error]\n      at run (test/a.js:1:1)\n");
  expect(shown).toContain("  7) cart > case 6: [same error as 1) cart > case 0]\n");
});
