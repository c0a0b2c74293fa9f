import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

export const ROOT = path.resolve(import.meta.dirname, "../..");
export const RTK = path.join(ROOT, "dist/rtk");
export const CACHE = path.join(ROOT, ".cache/bench");

export const MB = 1e6;
export const repeated = (text, size) => Buffer.from(text.repeat(Math.ceil(size / text.length)));
export const tokens = (text) => countTokens(text, { disallowedSpecial: new Set() });
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** A throw-away folder and an environment whose home is in it. */
export function scratch() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "bench-")));
  process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
  const env = { HOME: path.join(folder, "home"), PATH: `${path.dirname(RTK)}:${process.env.PATH}`, LANG: "C.UTF-8" };
  fs.mkdirSync(env.HOME);
  return { folder, env };
}

export function run(argv, options = {}) {
  const result = spawnSync(argv[0], argv.slice(1), { encoding: "utf8", maxBuffer: 1 << 28, ...options });
  if (result.error) throw result.error;
  return result;
}

/** The median of what each task measures. They take turns in a random order, so that a busy moment or a heavy neighbour slows all alike. */
export function medians(tasks, rounds) {
  const results = Object.fromEntries(Object.keys(tasks).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    const order = Object.keys(tasks).map((name) => ({ name, place: Math.random() }));
    for (const { name } of order.sort((a, b) => a.place - b.place)) results[name].push(tasks[name]());
  }
  return Object.fromEntries(Object.entries(results).map(([name, values]) => [name, median(values)]));
}

/** Median milliseconds of each task by the clock. */
export function interleaved(tasks, rounds, prepare = () => {}) {
  const timed = (task) => () => {
    prepare();
    const start = performance.now();
    task();
    return performance.now() - start;
  };
  return medians(Object.fromEntries(Object.entries(tasks).map(([name, task]) => [name, timed(task)])), rounds);
}

/** A finished process's CPU time, which other work on the machine hardly changes. */
export const cpuMilliseconds = (usage) => Number(usage.cpuTime.total) / 1000;

/** Peak memory and CPU time. Linux is asked for the first while the program runs: getrusage would include this process's. */
export async function usageOf(argv, options) {
  const child = Bun.spawn(argv, options);
  let kilobytes = 0;
  while (child.exitCode === null && child.signalCode === null) {
    kilobytes = Number(/VmHWM:\s+(\d+)/.exec(fs.readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1] ?? kilobytes);
    await Bun.sleep(5);
  }
  if (child.exitCode !== 0) throw new Error(`${argv.join(" ")} failed`);
  return { peak: kilobytes * 1024, seconds: cpuMilliseconds(child.resourceUsage()) / 1000 };
}

/** Prints a figure beside its target. A miss makes the benchmark end with 1. */
export function report(what, value, { atMost = Infinity, atLeast = -Infinity, unit = "", detail = "" } = {}) {
  const met = value <= atMost && value >= atLeast;
  const target = atMost < Infinity ? `at most ${atMost}` : atLeast > -Infinity ? `at least ${atLeast}` : "";
  console.log(`| ${what} | ${Number(value.toFixed(2))}${unit} | ${target}${met ? "" : " MISSED"} | ${detail} |`);
  if (!met) process.exitCode = 1;
}

export const claudePayload = (command, cwd, session_id = "bench") =>
  JSON.stringify({
    session_id,
    cwd,
    permission_mode: "default",
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command },
  });
