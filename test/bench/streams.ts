import fs from "node:fs";
import path from "node:path";
import { SAMPLES } from "../support/samples.ts";
import { MB, RTK, repeated, report, scratch, usageOf } from "./support.ts";

const word = (index) => index.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
const BULK = {
  "passing tests": (index) => `tests/test_orders.py::test_case_${index} PASSED                          [ 50%]`,
  "lines that no filter knows": (index) => `processing item ${index} of the nightly batch for customer ${index % 977}`,
  "a server's log": (index) => `2024-03-01T08:00:00Z INFO http: GET /api/items 200 ${index % 41}ms req=${index}`,
  "a log with a name in each line": (index) =>
    `2024-03-01T08:00:00Z INFO auth: login accepted for ${word(index)} via web`,
};

/** 1 GB through the compiled runner, with a store so large that all of it is filtered. */
export async function gigabyte() {
  for (const [name, line] of Object.entries(BULK)) {
    const part = Array.from({ length: 150_000 }, (_, index) => `${line(index)}\n`).join("");
    const times = Math.ceil((1000 * MB) / part.length);
    const { peak, seconds } = await runOn(part, times, ["test.sh"], "[outputs]\nmax_megabytes = 8000\n");
    report(`Filtering 1 GB of ${name}`, (part.length * times) / MB / seconds, { unit: " MB/s" });
    report("Its peak memory", peak / MB, { atMost: 120, unit: " MB" });
  }
}

/** The compiled runner's peak memory, with 1 GB of each kind of output and with the largest documents that it digests. */
export async function memory() {
  const measure = async (what, part, times, ...argv) => {
    const { peak, seconds } = await runOn(part, times, argv);
    report(`Peak memory for ${what}`, peak / MB, { atMost: 120, unit: " MB", detail: `${seconds.toFixed(1)} s` });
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

/** Has rtk run a program that prints `part` so many times. */
async function runOn(part, times, [program, ...args], config = "") {
  const { folder, env } = scratch();
  fs.writeFileSync(path.join(folder, "part"), part);
  fs.writeFileSync(path.join(folder, program), `#!/bin/sh\nfor i in $(seq ${times}); do cat part; done`, {
    mode: 0o755,
  });
  fs.mkdirSync(path.join(env.HOME, ".config/rtk"), { recursive: true });
  fs.writeFileSync(path.join(env.HOME, ".config/rtk/config.toml"), config);
  const usage = await usageOf([RTK, `./${program}`, ...args], { cwd: folder, env, stdout: "ignore" });
  fs.rmSync(folder, { recursive: true });
  return usage;
}
