import fc from "fast-check";
import { expect, test } from "vitest";
import { Compactor } from "../../../src/compact/core/compactor.ts";
import { compact, memoryArchive, planFor, RECALL_LINE } from "../../support/compact.ts";

const stamp = (index) => new Date(1_700_000_000_000 + index * 1000).toISOString();
const request = (index) => `INFO http: GET /api/items/${index} 200 ${3 + (index % 40)}ms`;
const logOf = (length, special = {}, usual = request) =>
  Array.from({ length }, (_, index) => `${stamp(index)} ${special[index] ?? usual(index)}\n`).join("");
const word = (index) => index.toString(26).replace(/./g, (digit) => "abcdefghijklmnopqrstuvwxyz"[parseInt(digit, 26)]);

test("a common kind folds to one example, and the counts add up", async () => {
  expect(await compact("docker logs api", logOf(100))).toBe(
    `${logOf(1)}[+97 similar]\n${stamp(98)} ${request(98)}\n${stamp(99)} ${request(99)}\n[97 lines left out] rtk recall abc123\n`,
  );
});

test.each([
  "ERROR db: deadlock on ledger",
  "INFO config reloaded",
  "INFO http: GET /api/items/7 503 5ms",
  "INFO http: GET /api/items/7 404 5ms",
  "INFO http: GET /api/items/7 200 9021ms",
  "INFO http: DELETE /api/items/7 200 5ms",
])("%s stays among thousands of ordinary lines", async (odd) => {
  for (const command of [
    "cat app.log",
    "tail -n 5000 app.log",
    "kubectl -n shop logs api",
    "journalctl -u api",
    "npm start",
  ]) {
    const shown = await compact(command, logOf(3000, { 1500: odd }));
    expect(shown, command).toContain(`${stamp(1500)} ${odd}\n`);
    expect(shown.length, command).toBeLessThan(600);
  }
});

test("errors that differ in a number all stay, and only the same error folds", async () => {
  const shown = await compact(
    "docker logs api",
    logOf(90, {}, (index) => `ERROR order ${index < 30 ? index : 777} was lost`),
  );
  for (let order = 0; order < 30; order++) expect(shown).toContain(`order ${order} was lost`);
  expect(shown).toContain("order 777 was lost\n[+57 similar]");
});

test.each([
  (n) => `ERROR order ${n} was lost`,
  (n) => `ERROR index [${n}] is out of range`,
  (n) => `ERROR no backup from ${stamp(n * 4000)}`,
  (n) => `sync finished err=${n}`,
])("hundreds of distinct errors all stay (%#)", async (error) => {
  const raw = logOf(400, {}, error);
  expect(await compact("docker logs api", raw)).toBe(raw);
});

test("a count of failures tells lines apart only when it is not zero", async () => {
  const shown = await compact(
    "docker logs job",
    logOf(200, { 90: "batch 90 done failed=3" }, (n) => `batch ${n} done failed=0`),
  );
  expect(shown).toContain("failed=3");
  expect(shown.length).toBeLessThan(500);
});

test("free-form words fold, and a rare word elsewhere in the same line does not", async () => {
  const usual = (index) => `INFO auth: login accepted for ${word(index)} via web`;
  const shown = await compact(
    "cat auth.log",
    logOf(5000, { 4000: "INFO auth: login challenged for bob via web" }, usual),
  );
  expect(shown).toContain("challenged for bob");
  expect(shown.split("\n").length).toBeLessThan(250);
});

test("an entry keeps its stack, and folds only with the same stack", async () => {
  const crash = (index) => `ERROR job crashed\n    at run (/app/${index === 20 ? "rare" : "job"}.js:3:1)`;
  const shown = await compact("docker logs api", logOf(40, {}, crash));
  expect(shown).toContain(`${stamp(20)} ${crash(20)}\n`);
  expect(shown).toContain(`${crash(0)}\n[+35 similar]`);
});

test("each Compose service has its own example", async () => {
  const raw = logOf(60).replace(/^(?=.{17}(\d\d))/gm, (_, second) => `web-${second % 2}  | `);
  expect((await compact("docker compose -f dev.yml logs", raw)).match(/similar/g)).toHaveLength(2);
});

test("a script's few dozen results stay", async () => {
  const raw = logOf(20, {}, (index) => `INFO epoch ${index} loss 0.${900 - index}`);
  expect(await compact("python train.py", raw)).toBe(raw);
});

test("a log file is exact up to 30,000 characters, however many bytes they take", async () => {
  const raw = logOf(900, {}, () => "INFO 注文を受け付けました");
  expect(await compact("cat app.log", raw.slice(0, 30_000))).toBe(raw.slice(0, 30_000));
  expect(await compact("cat app.log", raw.slice(0, 30_002))).toMatch(RECALL_LINE);
});

test("where too much stays, the errors come first", async () => {
  const usual = (index) => (index % 2 ? request(index) : `${word(index)} ${word(index * 7)}`);
  const shown = await compact("cat app.log", logOf(30_000, { 29000: "FATAL disk is full" }, usual));
  expect(shown.length).toBeGreaterThan(30_000);
  expect(shown.slice(0, 200)).toContain("FATAL disk is full");
});

test.each([
  "cat app.py",
  "cat -n app.log",
  "tail -n 100 app.log",
  "sed -n 1,5000p app.log",
  "cat app.log app.py",
  "cat app.log; git diff",
])("%s stays exact", async (command) => expect(await compact(command, logOf(3000))).toBe(logOf(3000)));

test("docker exec is not taken for docker logs", async () => {
  expect((await planFor("docker exec api ls logs"))?.rule).not.toBe("service.logs");
});

test("a live log shows new kinds and repeated errors at once, and counts the rest at the end", async () => {
  let shown = "";
  const compactor = new Compactor(await planFor("docker logs -f api"), memoryArchive(), (bytes) => (shown += bytes));
  const arrives = (index, text) => {
    const line = `${stamp(index)} ${text}\n`;
    compactor.push(Buffer.from(line));
    compactor.showLines();
    return shown.endsWith(line);
  };
  expect(Array.from({ length: 50 }, (_, index) => arrives(index, request(index))).slice(10)).not.toContain(true);
  expect(arrives(50, "INFO cache warmed")).toBe(true);
  for (let index = 51; index < 60; index++) expect(arrives(index, "ERROR db is away")).toBe(true);
  compactor.end(0);
  expect(shown).toContain(`similar, the last:] ${stamp(49)}`);
});

const RUNS_WITH_AN_ODD_LINE = [
  [(n) => `INFO job ${4000 + n} finished exit=0`, (n) => `INFO job ${4000 + n} finished exit=137`],
  [(n) => `INFO job ${n} took ${20 + ((n * 7) % 13)}ms`, (n) => `INFO job ${n} took 3s`],
  [(n) => `INFO queue depth ${100 + ((n * 31) % 17)}`, () => "INFO queue depth 480"],
  [(n) => `INFO free memory ${900 + ((n * 31) % 17)}MB`, () => "INFO free memory 12MB"],
  [(n) => `DEBUG balance is ${9000 - n}`, () => "DEBUG balance is 7"],
  [(n) => `INFO shard ${n % 4} synced`, () => "INFO shard 17 synced"],
  [(n) => `INFO run ${n} on v2.4.1`, (n) => `INFO run ${n} on v2.3.9`],
  [(n) => `INFO saved ${word(n)} to the archive`, () => "WARN saved nothing to the archive"],
  [() => "INFO heartbeat sent", () => "INFO heartbeat late"],
];

test("a rare line planted in any folded run survives, however the run arrives", async () => {
  let folded = 0;
  const commands = fc.constantFrom("docker logs api", "npm start", "cat app.log");
  const anyRun = fc.asyncProperty(
    fc.constantFrom(...RUNS_WITH_AN_ODD_LINE),
    fc.tuple(commands, fc.integer({ min: 30, max: 1200 }), fc.nat(), fc.constantFrom(7, 100, Infinity)),
    async ([usual, odd], [command, length, place, linesAtOnce]) => {
      const at = place % length;
      let shown = "";
      const compactor = new Compactor(await planFor(command), memoryArchive(), (bytes) => (shown += bytes));
      for (const [index, line] of logOf(length, { [at]: odd(at) }, usual)
        .split(/(?<=\n)/)
        .entries()) {
        compactor.push(Buffer.from(line));
        if ((index + 1) % linesAtOnce === 0) compactor.showLines();
      }
      compactor.end(0);
      if (RECALL_LINE.test(shown)) folded++;
      expect(shown).toContain(`${stamp(at)} ${odd(at)}\n`);
    },
  );
  await fc.assert(anyRun, { seed: 5, numRuns: 120 });
  expect(folded).toBeGreaterThan(50);
});

test("settings are not repeats, even at the start of a huge log", async () => {
  const keys = ["pool", "smtp", "s3", "auth"].flatMap((part) =>
    "size port ttl limit tries".split(" ").map((key) => `${part}.${key}`),
  );
  const settings = keys.map((key, index) => `INFO loaded the config ${key}=${index}`);
  const shown = await compact("docker logs api", logOf(3000, settings));
  for (const setting of settings) expect(shown).toContain(setting);
});

test.each([
  (n) => `DEBUG balance after step ${n} is ${1000 - n}`,
  (n) => `WARNING dry run: would drop table tmp_${word(n + 26)}`,
  (n) => `INFO would delete user ${1000 + n}`,
])("a time does not make a script's results a log (%#)", async (result) => {
  expect(await compact("./check.sh", logOf(300, {}, result))).toBe(logOf(300, {}, result));
});

test.each(["[Warning]", "warning:", "UserWarning:"])(
  "a flood of %s lines that differ in a counter folds",
  async (label) => {
    const flood = Array.from({ length: 150 }, (_, n) => `${label} old field in record ${n}\n`);
    const shown = await compact(
      "python load.py",
      `${flood.with(70, `${label} no field in record 70\n`).join("")}done\n`,
    );
    expect(shown).toMatch(/record 0\n\[\+148 similar\]\n.* no field in record 70\ndone\n/);
  },
);
