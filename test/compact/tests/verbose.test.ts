import { describe, expect, test } from "vitest";
import { compact } from "../../support/compact.ts";

const RUNNERS = [
  ["pytest -v", (name) => `tests/test_a.py::test_${name} PASSED${" ".repeat(30)}[ 50%]`, (n) => `${n} passed in 0.1s`],
  ["go test -v", (name) => `=== RUN   Test_${name}\n--- PASS: Test_${name} (0.00s)`, () => "PASS"],
  ["python -m unittest -v", (name) => `test_${name} (a.Suite.test_${name}) ... ok`, (n) => `Ran ${n} tests in 0.1s`],
];

describe.each(RUNNERS)("%s", (command, pass, totals) => {
  const run = (length) => `${Array.from({ length }, (_, n) => `${pass(`case_${n}`)}\n`).join("")}${totals(length)}\n`;

  test.each(["", " | tail -99"])("a short run keeps its names%s", async (pipe) => {
    const shown = await compact(command + pipe, run(25));
    for (let n = 0; n < 25; n++) expect(shown).toMatch(new RegExp(`_case_${n}\\s`));
  });

  test("a long run does not", async () => expect(await compact(command, run(200))).not.toContain("case_"));
});
