import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { INSTRUCTIONS } from "../../init/core/text-files.ts";
import { estimateTokens } from "../../src/compact/core/estimate.ts";
import { RERUN_WINDOW_MS, savingsFrom } from "../../src/reports/gain/savings.ts";
import { totalOf } from "../../src/reports/gain/totals.ts";
import { NOISY, NOISY_OUTPUT, recorded } from "../support/hooks.ts";
import { SAMPLES } from "../support/samples.ts";
import { sandbox } from "../support/sandbox.ts";

const EVENTS = "~/.local/share/rtk/statistics-v1/events.jsonl";
const gain = (box, ...flags) =>
  JSON.parse(box.rtk(["gain", "--format", "json", ...flags], { env: { TZ: "UTC" } }).stdout);
const compaction = { rule: "build.make", raw: [4000, 1000], shown: [400, 100], recallIds: ["aaaaaa"] };
const run = (time, changes = {}) => ({
  kind: "run",
  time,
  duration: 0,
  name: "make",
  fingerprint: 1,
  folder: "/p",
  failed: false,
  compaction,
  ...changes,
});
const saved = (...events) => totalOf("", savingsFrom(events, new Map())).saved;

test("a recall and a rerun count against the saving", () => {
  expect(saved(run(0))).toBe(900);
  expect(saved(run(0), { kind: "recall", time: 1, id: "aaaaaa", shown: [4000, 1000] })).toBe(-100);
  expect(saved(run(0), run(1000), run(2000))).toBe(800);
  expect(saved(run(0), run(1000, { compaction: undefined }))).toBe(-100);
});

test("a later run, or one after another command, is no rerun", () => {
  expect(saved(run(0), run(RERUN_WINDOW_MS + 1))).toBe(1800);
  expect(saved(run(0), run(1, { fingerprint: 2 }), run(2))).toBe(2700);
});

test("a filter that often causes a second look is named", () => {
  const events = [0, 1, 2].flatMap((fingerprint) => [run(0, { fingerprint }), run(0, { fingerprint })]);
  const box = sandbox();
  box.write(EVENTS, events.map((event) => JSON.stringify(event)).join("\n"));
  expect(box.rtk(["gain"]).stdout).toContain("The filter build.make led to a recall or rerun in 3 of 3 cases");
});

test("the baseline is what the agent would have shown", () => {
  const baselineIn = (env, exit) => {
    const box = sandbox(env);
    box.tool("make", `yes 'the same line again' | head -100000; exit ${exit}`);
    box.rtk(["make"]);
    // Each line has 20 characters and 5 tokens.
    return Math.round(gain(box).total.baseline / 250) * 1000;
  };
  expect([baselineIn({}, 0), baselineIn({ GEMINI_CLI: "1" }, 0)]).toEqual([30_000, 40_000]);
  expect([baselineIn({ CLAUDECODE: "1" }, 0), baselineIn({ CLAUDECODE: "1" }, 1)]).toEqual([2000, 10_000]);
});

test("runs on every route are recorded, without their arguments", () => {
  const box = sandbox();
  box.tool("make", NOISY);
  const { stdout } = box.rtk(["make", "TOKEN=hunter2"]);
  const tool_response = { llmContent: `Output: ${NOISY_OUTPUT}` };
  box.hook("gemini", recorded(box, "gemini.AfterTool", { tool_input: { command: "npm test hunter2" }, tool_response }));
  box.rtk(["recall", /rtk recall (\w+)/.exec(stdout)[1], "--lines", "1-10"]);
  expect(gain(box).commands).toMatchObject([{ label: "npm test" }, { label: "make", recalls: 1, cost: 50 }]);
  expect(box.read(EVENTS)).not.toContain("hunter2");
  expect(box.rtk(["gain"]).stdout).toMatch(/^Saved an estimated [\s\S]*npm test[\s\S]*█/);
});

test("a recall that went to a file or to the user's own terminal is not charged", () => {
  const box = sandbox();
  box.tool("make", NOISY);
  const [recall] = /rtk recall \w+/.exec(box.rtk(["make"]).stdout);
  box.bash(`${recall} > saved.log; CLAUDECODE=1 ${recall} > saved.log 2>&1; GEMINI_CLI=1 ${recall} > /dev/null; true`);
  const inTerminal = (line) => box.run("script", ["-qec", line, "/dev/null"]).stdout;
  expect(inTerminal(`${recall}; ${recall} | wc -l`)).toMatch(/again\s+100\s*$/);
  expect(gain(box).total.recalls).toBe(0);
  inTerminal(`GEMINI_CLI=1 ${recall}`);
  box.bash(`exec > collected.log 2>&1; CLAUDECODE=1 ${recall}; true`);
  expect(gain(box).total.recalls).toBe(2);
});

test("the share of all tool output counts file reads and rtk's own words, in sessions that have a transcript", () => {
  const box = sandbox();
  const now = Date.now();
  const line = (ago, fields) => JSON.stringify({ uuid: `${ago}`, timestamp: new Date(now - ago), ...fields });
  const result = (id, content) => ({ message: { content: [{ type: "tool_result", tool_use_id: id, content }] } });
  const note = (text) => ({ attachment: { type: "hook_additional_context", content: [text] } });
  const runs = [run(now - 90_000), run(now - 5000), run(now - 5000, { agent: "opencode" })];
  box.write(
    EVENTS,
    runs.map((event, fingerprint) => JSON.stringify({ agent: "claude", ...event, fingerprint })).join("\n"),
  );
  expect(gain(box).allToolOutput).toBeUndefined();

  const lines = [
    line(9000, { message: { content: "go" } }),
    line(8000, note("rtk says four words")),
    line(7000, note("another hook says this")),
    line(4000, result("shell", "word ".repeat(100).trim())),
    line(3000, result("read", "word ".repeat(1000).trim())),
  ];
  box.write("~/.claude/projects/p/a.jsonl", lines.join("\n"));
  const ownWords = estimateTokens(Buffer.from(INSTRUCTIONS)) + 4;
  expect(gain(box).allToolOutput).toMatchObject({ sessions: 1, baseline: 2000, ownWords, saved: 900 - ownWords });
  expect(box.rtk(["gain"]).stdout).toContain(`of the last 30 days: ${900 - ownWords} of 2,000 tokens`);
});

test("periods, projects and a damaged line", () => {
  const box = sandbox();
  const on = (date, folder) => JSON.stringify(run(Date.parse(date), { folder }));
  box.write(
    EVENTS,
    [
      on("2024-02-29", box.cwd),
      '{"kind":"ru',
      on("2024-03-03", `${box.cwd}/sub`),
      on("2024-03-04", `${box.cwd}2`),
    ].join("\n"),
  );
  const counts = (rows) => rows.map(({ label, commands }) => `${label}: ${commands}`);
  const { weekly, monthly, history } = gain(box, "--all");
  expect(counts(weekly)).toEqual(["2024-02-26: 2", "2024-03-04: 1"]);
  expect(counts(monthly)).toEqual(["2024-02: 1", "2024-03: 2"]);
  expect(history).toHaveLength(3);
  expect(gain(box, "--project").total.commands).toBe(2);
});

test("CSV cells stay text", () => {
  const box = sandbox();
  box.write(EVENTS, JSON.stringify(run(0, { name: '=HYPERLINK("x",1)' })));
  expect(box.rtk(["gain", "--format", "csv"]).stdout).toContain(
    `commands,"'=HYPERLINK(""x"",1)",1,1000,100,0,900,90,0,0`,
  );
});

test("the estimate is within a tenth of a real tokenizer over all samples", () => {
  const sum = (count) => SAMPLES.reduce((total, { raw }) => total + count(raw), 0);
  const ratio = sum((raw) => estimateTokens(Buffer.from(raw))) / sum((raw) => countTokens(raw));
  expect(Math.abs(ratio - 1)).toBeLessThan(0.1);
});
