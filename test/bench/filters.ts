import fs from "node:fs";
import path from "node:path";
import { compactWhole } from "../../src/compact/core/compactor.ts";
import { estimateTokens } from "../../src/compact/core/estimate.ts";
import { planFor } from "../support/compact.ts";
import { SAMPLES } from "../support/samples.ts";
import { cpuMilliseconds, interleaved, MB, median, RTK, repeated, report, scratch, tokens } from "./support.ts";

/** MB/s on the median sample. */
const TARGET_SPEED = 20;
const archive = { append: () => "abc123", close() {} };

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

/** The compiled `rtk compact` by CPU time, storing included and start-up not. `SAMPLE=name` narrows the samples and lists each. */
export async function throughput() {
  const { folder, env } = scratch();
  const file = path.join(folder, "input");
  const milliseconds = (command, bytes) => {
    fs.writeFileSync(file, bytes);
    const stdio = { stdin: Bun.file(file), stdout: "ignore" };
    return cpuMilliseconds(Bun.spawnSync([RTK, "compact", "--command", command], { env, ...stdio }).resourceUsage);
  };
  const startUp = milliseconds("make", "");
  const speed = (command, bytes) => bytes.length / 1000 / (milliseconds(command, bytes) - startUp);
  const rows = await eachSample(({ raw, command }) => speed(command, repeated(raw, 8 * MB)));
  const detail = `${rows.filter(({ value }) => value >= TARGET_SPEED).length} of ${rows.length} samples reach it`;
  report("Filtering, median sample", median(rows.map(({ value }) => value)), {
    atLeast: TARGET_SPEED,
    unit: " MB/s",
    detail,
  });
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
