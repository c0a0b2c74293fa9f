import { expect, test } from "vitest";
import { Compactor, compactWhole } from "../../../src/compact/core/compactor.ts";
import { compact, memoryArchive, planFor, RECALL_LINE } from "../../support/compact.ts";

const text = (length, part) => Array.from({ length }, (_, n) => `${part(n)}\n`).join("");
const failure = (n) =>
  `--- FAIL: TestCase${n} (0.00s)\n${text(8, (row) => `    cart_test.go:${row}: row ${n * 8 + row} of the cart holds another price`)}`;
const TOTALS = "FAIL\texample.com/shop\t0.3s\n";
const report = (length) => text(length, failure) + TOTALS;

test("a big failure fits, with its first failure whole, every name, an odd line and the totals", async () => {
  const odd = "    db.go:9: the connection was reset\n";
  const shown = await compact("go test", report(80).replace("--- FAIL: TestCase50 ", `${odd}$&`), 1);
  expect(shown.length).toBeLessThan(10_000);
  for (const part of [failure(0), odd, TOTALS]) expect(shown).toContain(part);
  for (let n = 0; n < 80; n++) expect(shown).toContain(`TestCase${n} `);
  expect(shown).toMatch(RECALL_LINE);
});

test("an output of many pages fits too", async () => {
  const shown = await compact("go test", report(3000), 1);
  expect(shown.length).toBeLessThan(10_000);
  expect(shown).toContain(TOTALS);
});

test("a slow run shows its progress, and its totals still come within the first 30,000 characters", async () => {
  let shown = "";
  const archive = memoryArchive();
  const compactor = new Compactor(await planFor("go test"), archive, (bytes) => (shown += bytes));
  for (let n = 0; n < 400; n++) {
    compactor.push(Buffer.from(`${failure(n)}\n`));
    compactor.showLines();
    if (n % 50 !== 49) continue;
    expect(compactor.hidesLatestLine).toBe(true);
    compactor.showProgress();
    expect(shown).toContain(`row ${n * 8 + 7} `);
  }
  compactor.push(Buffer.from(TOTALS));
  compactor.end(1);
  expect(shown.length).toBeLessThan(30_000);
  expect(shown.slice(-200)).toContain(TOTALS);
  expect(archive.stored().toString()).toBe(report(400));
});

test("what the agent shows whole is not cut", async () => {
  expect(await compact("go test", report(15), 1)).toBe(report(15));
  expect(await compact("go test | tail -999", report(40), 0)).toBe(report(40));
});

test("a script's results and a file's content are never cut", async () => {
  const rows = text(3000, (n) => `customer ${n} owes nothing`);
  expect(await compact("./check.sh", rows, 1)).toBe(rows);
  expect(await compact("grep -h . log", report(80), 2)).toBe(report(80));
});

test("nothing is cut if the raw output cannot be stored", async () => {
  const archive = { append: () => undefined, close() {} };
  expect(compactWhole(await planFor("go test"), archive, Buffer.from(report(80)), 1).bytes.toString()).toBe(report(80));
});
