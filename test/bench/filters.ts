import fs from "node:fs";
import path from "node:path";
import { compactWhole } from "../../src/filters/core/compactor.ts";
import { estimateTokens } from "../../src/stats/estimate.ts";
import { planFor } from "../support/compact.ts";
import { SAMPLES } from "../support/samples.ts";
import { interleaved, median, RTK, report, scratch, tokens } from "./support.ts";

const MB = 1e6;
const archive = { append: () => "abc123", close() {} };
const repeated = (text, size) => Buffer.from(text.repeat(Math.ceil(size / text.length)));

async function eachSample(measure) {
  const rows = [];
  for (const sample of SAMPLES.filter(({ id }) => id.includes(process.env.SAMPLE ?? ""))) {
    const plan = await planFor(sample.command);
    if (plan)
      rows.push({
        id: sample.id,
        value: measure(sample, (bytes) => () => compactWhole(plan, archive, bytes, sample.exit)),
      });
  }
  if (process.env.SAMPLE !== undefined) for (const { id, value } of rows) report(id, value);
  return rows.sort((a, b) => a.value - b.value);
}

/** The compiled `rtk compact`, storing included and start-up not. `SAMPLE=name` narrows the samples and lists each. */
export async function throughput() {
  const { folder, env } = scratch();
  const file = path.join(folder, "input");
  const milliseconds = (command, bytes) => {
    fs.writeFileSync(file, bytes);
    const stdio = { stdin: Bun.file(file), stdout: "ignore" };
    return interleaved({ ms: () => Bun.spawnSync([RTK, "compact", "--command", command], { env, ...stdio }) }, 3).ms;
  };
  const startUp = milliseconds("make", "");
  const speed = (command, bytes) => bytes.length / 1000 / (milliseconds(command, bytes) - startUp);
  const numbered = (line) => Buffer.from(Array.from({ length: 600_000 }, (_, index) => `${line(index)}\n`).join(""));
  const bulk = {
    "lines that no filter knows": (index) =>
      `processing item ${index} of the nightly batch for customer ${index % 977}`,
    "passing tests": (index) => `tests/test_orders.py::test_case_${index} PASSED                          [ 50%]`,
    "a server's log": (index) => `2024-03-01T08:00:00Z INFO http: GET /api/items 200 ${index % 41}ms req=${index}`,
  };
  for (const [name, line] of Object.entries(bulk)) {
    report(`Filtering ${name}`, speed("make", numbered(line)), { atLeast: 100, unit: " MB/s" });
  }
  const rows = await eachSample(({ raw, command }) => speed(command, repeated(raw, 8 * MB)));
  const detail = `${rows.filter(({ value }) => value >= 100).length} of ${rows.length} samples reach it`;
  report("Filtering, median sample", median(rows.map(({ value }) => value)), { atLeast: 100, unit: " MB/s", detail });
  report("Filtering, slowest sample", rows[0].value, { unit: " MB/s", detail: rows[0].id });
}

/** Ten times the input, as more lines, as runs of one line and as longer lines. Quadratic work would take 100 times as long. */
export async function linearity() {
  const shapes = {
    "more lines": (raw, scale) => repeated(raw, 40_000 * scale),
    "runs of one line": (raw, scale) =>
      Buffer.from(raw.replace(/.*\n/g, (line) => line.repeat(Math.ceil(40_000 / raw.length) * scale))),
    "longer lines": (raw, scale) => {
      const stretch = Math.ceil(40_000 / raw.length) * scale;
      return Buffer.from(raw.replace(/(.{0,12})(.*)\n/g, (_, start, rest) => `${start}${rest.repeat(stretch)}\n`));
    },
    "one very long line": (raw, scale) => {
      const lines = raw.split("\n");
      const middle = lines.length >> 1;
      return Buffer.from(
        lines
          .toSpliced(middle, 0, `${lines[middle]} `.repeat(Math.ceil((40_000 * scale) / (lines[middle].length + 1))))
          .join("\n"),
      );
    },
  };
  for (const [name, shape] of Object.entries(shapes)) {
    const rows = await eachSample(({ raw }, task) => {
      const { small, large } = interleaved({ small: task(shape(raw, 1)), large: task(shape(raw, 10)) }, 5);
      // Below a millisecond, the ratio is only noise.
      return large / Math.max(small, 1);
    });
    report(`Time at ten times the size, ${name}, worst sample`, rows.at(-1).value, {
      atMost: 25,
      unit: "×",
      detail: rows.at(-1).id,
    });
  }
}

/** The compiled runner's peak memory, with 1 GB of each kind of output and with the largest documents that it digests. */
export async function memory() {
  const { folder, env } = scratch();
  const measure = async (what, part, times, program, ...args) => {
    fs.writeFileSync(path.join(folder, "part"), part);
    const script = `#!/bin/sh\nfor i in $(seq ${times}); do cat part; done`;
    fs.writeFileSync(path.join(folder, program), script, { mode: 0o755 });
    const start = performance.now();
    const peak = await peakOf([RTK, `./${program}`, ...args], { cwd: folder, env, stdout: "ignore" });
    const detail = `${((performance.now() - start) / 1000).toFixed(1)} s`;
    report(`Peak memory for ${what}`, peak / MB, { atMost: 120, unit: " MB", detail });
  };
  const sample = (prefix) => SAMPLES.find(({ id }) => id.startsWith(prefix)).raw;
  const streams = {
    "test output": sample("pytest/"),
    "short lines": "ok 1\nok 2\n",
    "repeated lines": "waiting for the database\n",
    "one line": "word ",
    binary: "\x00\x01\n\xff",
  };
  for (const [name, text] of Object.entries(streams))
    await measure(`1 GB of ${name}`, repeated(text, 10 * MB), 100, "test.sh");

  const records = (length) =>
    Array.from({ length }, (_, id) => ({ id, sku: `SKU-${id}`, cents: id % 900, tags: ["größe", "€"], error: null }));
  const documents = {
    "on one line": JSON.stringify(records(120_000)),
    indented: JSON.stringify(records(72_000), null, 2),
    "of numbers": JSON.stringify(Array.from({ length: 2_000_000 }, (_, index) => index % 1000)).replaceAll(",", ",\n"),
  };
  for (const [name, text] of Object.entries(documents))
    await measure(
      `${(Buffer.byteLength(text) / MB).toFixed(1)} MB of JSON ${name}`,
      text,
      1,
      "curl",
      "-s",
      "localhost",
    );
}

/** Asks Linux while the program runs: getrusage would include the memory of this process. */
async function peakOf(argv, options) {
  const child = Bun.spawn(argv, options);
  let kilobytes = 0;
  while (child.exitCode === null && child.signalCode === null) {
    kilobytes = Number(/VmHWM:\s+(\d+)/.exec(fs.readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1] ?? kilobytes);
    await Bun.sleep(5);
  }
  if (child.exitCode !== 0) throw new Error(`${argv.join(" ")} failed`);
  return kilobytes * 1024;
}

/** The estimator behind `rtk gain`, against the o200k_base tokenizer. */
export function estimator() {
  const texts = SAMPLES.flatMap(({ raw, expectedFile }) => [raw, fs.readFileSync(expectedFile, "utf8")]);
  const pairs = texts.map((text) => [estimateTokens(Buffer.from(text)), tokens(text)]);
  const errors = pairs.map(([estimate, real]) => 100 * Math.abs(estimate / real - 1)).sort((a, b) => a - b);
  const total = (index) => pairs.reduce((sum, pair) => sum + pair[index], 0);
  report("Token estimate, error of the sum", 100 * (total(0) / total(1) - 1), {
    unit: "%",
    detail: `${texts.length} outputs`,
  });
  report("Token estimate, median error", median(errors), { unit: "%" });
  report("Token estimate, 90th percentile error", errors[Math.floor(errors.length * 0.9)], { unit: "%" });
}
