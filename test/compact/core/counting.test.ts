import { expect, test } from "vitest";
import { Compactor } from "../../../src/compact/core/compactor.ts";
import { compact, memoryArchive, planFor, RECALL_LINE } from "../../support/compact.ts";

const lines = (line, count = 300) => Array.from({ length: count }, (_, at) => `${line(at + 1)}\n`).join("");
const shown = (raw) => compact("npm run build", raw, 0);
const clock = (n) => new Date(n * 1000).toISOString().slice(11, 19);

test.each([
  (n) => `Processed ${n}/300`,
  (n) => `  [${String(n).padStart(3)}/300] working`,
  (n) => `Uploaded ${n * n} of 90000 bytes`,
  (n) => `${clock(n)} INFO migrated ${n} out of 300 rows (${Math.floor(n / 3)}%)`,
  (n) => `Indexing [${"#".repeat(n / 30).padEnd(10)}] ${(n / 3).toFixed(1)}%`,
])("lines that only count up keep their first and last: %s", async (line) => {
  const text = await shown(`00:00:00 INFO starting\n${lines(line)}finished\n`);
  expect(text.replace(RECALL_LINE, "").trimEnd()).toBe(
    ["00:00:00 INFO starting", line(1), "[298 lines that count up]", line(300), "finished"].join("\n"),
  );
  expect(text).toMatch(RECALL_LINE);
});

test.each([
  (n) => `Epoch ${n}/300 loss ${(1 / n).toFixed(6)}`,
  (n) => `Epoch ${n}/300 accuracy ${50 + (n % 40)}%`,
  (n) => `[${n}/300] would drop table t${n}`,
  (n) => `Failed to send ${n}/300`,
  (n) => `score ${(n * 97) % 300}/300`,
  (n) => `route 10.0.0.${n % 24}/24`,
  (n) => `+title: part ${n} of 300`,
  (n) => `  "part ${n} of 300",`,
  (n) => `line ${n}`,
])("lines that say more all stay: %s", async (line) => {
  expect(await shown(lines(line))).toBe(lines(line));
});

test("an odd line and a skipped number show, with their neighbours", async () => {
  const odd = { 100: "Processed 100/300 (empty)", 200: "" };
  const text = await shown(lines((n) => odd[n] ?? `Processed ${n}/300`).replace("\n\n", "\n"));
  expect(text).toContain("Processed 99/300\nProcessed 100/300 (empty)\nProcessed 101/300\n");
  expect(text).toContain("Processed 199/300\nProcessed 201/300\n");
});

test("a count that arrives a few lines at a time folds too, and shows where it broke off", async () => {
  let text = "";
  const compactor = new Compactor(await planFor("npm run build"), memoryArchive(), (bytes) => (text += bytes));
  for (let n = 1; n <= 200; n++) {
    compactor.push(Buffer.from(`Processed ${n}/300\n`));
    if (n % 5 === 0) compactor.showLines();
  }
  compactor.push(Buffer.from("disk full\n"));
  compactor.end(1);
  expect(text).toContain("Processed 1/300\n[198 lines that count up]\nProcessed 200/300\ndisk full\n");
});
