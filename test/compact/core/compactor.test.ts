import fc from "fast-check";
import { expect, test } from "vitest";
import { Compactor, compactWhole } from "../../../src/compact/core/compactor.ts";
import { cleanLine } from "../../../src/compact/core/terminal.ts";
import { compact, memoryArchive, planFor } from "../../support/compact.ts";
import { NOISY_OUTPUT } from "../../support/hooks.ts";

test.each([
  ["\x1b[1;31merror\x1b[0m: no", "error: no"],
  ["\x1b]8;;http://a\x07link\x1b]8;;\x07", "link"],
  ["get 10%\rget 60%\rget 100%, done", "get 100%, done"],
  ["step 1/3\rstep 2/3\rstep 3/3\r", "step 3/3"],
  ["[===>  ]\r⠋ waiting\rdone", "done"],
  ["step 1\r\x1b[Kstep 2\r\x1b[Kstep 3", "step 3"],
  ["error at 50%\rget 100%", "error at 50%\rget 100%"],
  ["one thing\ranother", "one thing\ranother"],
  ["windows line\r", "windows line\r"],
])("%j is shown as %j", (line, shown) => {
  expect(cleanLine(line)).toBe(shown);
});

test.each([
  (n) => `OBX|${n}|NM|BP||1${n}0/80|mmHg|taken at rest`,
  (n) => `widget,${n}%,in stock since the first of March`,
  (n) => `the disk of the build machine is ${(n * 37) % 100}% full`,
  (n) => `the blood pressure on the left arm: 12${n}/8${n}`,
  (n) => `### chapter ${n} of the user's manual, second edition`,
])("records separated by CR stay (%#)", async (record) => {
  const raw = `${Array.from({ length: 10 }, (_, n) => record(n)).join("\r")}\n`;
  expect(await compact("./check.sh", raw)).toBe(raw);
});

test("a counter that redraws its line folds, and can be read back", async () => {
  const raw = `${Array.from({ length: 500 }, (_, n) => `read ${n} rows`).join("\r")}\n`;
  expect(await compact("./check.sh", raw)).toBe(
    "read 0 rows\r[…]\rread 499 rows\n[1 line shortened] rtk recall abc123\n",
  );
});

test("output under 300 bytes passes as it is", async () => {
  const output = "\x1b[32mok again\x1b[0m\n".repeat(16);
  expect(await compact("./check.sh", output)).toBe(output);
});

test.each(["+    pass", '  "same",', "0 0 0 0 0 0", "    null,"])("repeats of %j are data and stay", async (line) => {
  const output = `${line}\n`.repeat(100);
  expect(await compact("./check.sh", output)).toBe(output);
});

test.each(["cat f", "sed -n 1,200p f", "nl f | head -100", "make; cat f", "awk 1 f", "git show HEAD:f"])(
  "%j stays exact",
  async (line) => {
    expect(await compact(line, NOISY_OUTPUT)).toBe(NOISY_OUTPUT);
  },
);

test("nothing is left out if the raw output cannot be stored", async () => {
  const archive = { append: () => undefined, close() {} };
  expect(compactWhole(await planFor("make"), archive, Buffer.from(NOISY_OUTPUT)).bytes.toString()).toBe(NOISY_OUTPUT);
});

test("a line that is not UTF-8 passes as it is, and its neighbours are still compacted", async () => {
  const odd = Buffer.from("5%\r\x1b[1mcaf\xe9 \xf0\x9d\n", "latin1");
  const raw = Buffer.concat([Buffer.from(`\x1b[1mé𐂀\n${"again\n".repeat(99)}`), odd]);
  const { bytes } = compactWhole(await planFor("make"), memoryArchive(), raw);
  expect(bytes.includes(odd)).toBe(true);
  expect(bytes.toString()).toMatch(/^é𐂀\nagain\n\[the line above, 99/);
});

test("a filter that throws costs only the saving", () => {
  const act = () => {
    throw new Error("bug");
  };
  const plan = { readers: [() => ({ steps: [{ act }] })], recognised: [], exact: false };
  expect(compactWhole(plan, memoryArchive(), Buffer.from(NOISY_OUTPUT)).bytes.toString()).toBe(NOISY_OUTPUT);
});

test("however it is cut and flushed, plain text survives and no output grows", async () => {
  const plan = await planFor("make");
  const piece = fc.constantFrom("é𝄞 word", "\n", "again and again\n".repeat(9), "\x1b[31m", "5%\r", "x".repeat(200));
  const anyStream = fc.property(
    fc.array(piece, { maxLength: 30 }),
    fc.array(fc.nat(400), { minLength: 1 }),
    (pieces, sizes) => {
      const raw = Buffer.from(pieces.join(""));
      const shown = [];
      const compactor = new Compactor(plan, memoryArchive(), (bytes) => shown.push(Buffer.from(bytes)));
      for (let start = 0, turn = 0; start < raw.length; turn++) {
        const size = sizes[turn % sizes.length] + 1;
        compactor.push(raw.subarray(start, start + size));
        start += size;
        if (size % 3 === 0) compactor.showAll();
      }
      compactor.end(0);
      const result = Buffer.concat(shown);
      expect(result.length).toBeLessThanOrEqual(raw.length);
      if (!/again|\x1b|\r/.test(raw.toString())) expect(result).toEqual(raw);
    },
  );
  fc.assert(anyStream, { seed: 3, numRuns: 500 });
});

test("after thousands of unknown lines, a format is still found and a diff still exact", async () => {
  const numbered = (count, text) => Array.from({ length: count }, (_, index) => `${text(index)}\n`).join("");
  const unknown = numbered(5003, (index) => `step ${index}`);
  const hunk = "@@ -1 +1 @@\n-plain\n+\x1b[1mbold\n";
  const passes = numbered(500, (index) => `tests/test_a.py::test_${index} PASSED [ 50%]`);
  const shown = await compact("make", unknown + hunk + unknown + passes);
  expect(shown).toContain(unknown + hunk + unknown);
  expect(shown).not.toContain("test_100 ");
});
