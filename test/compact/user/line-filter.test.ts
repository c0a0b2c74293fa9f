import { expect, test } from "vitest";
import { Compactor } from "../../../src/compact/core/compactor.ts";
import { configFrom } from "../../../src/config/apply.ts";
import { compact, memoryArchive, planFor } from "../../support/compact.ts";

const configOf = (body, top = "") =>
  configFrom([{ path: "f.toml", scope: "user", text: `${top}\n[filters.it]\nmatch_command = '^deploy\\b'\n${body}` }]);
const steps = (from, to) =>
  Array.from({ length: to - from + 1 }, (_, index) => `step ${from + index} of the long deployment\n`).join("");
const recall = (amount) => `[${amount}] rtk recall abc123\n`;
const RAW = `${steps(1, 40)}done\n`;

test.each([
  ["strip_lines_matching = ['(?i)^STEP [[:digit:]]+']", `done\n${recall("40 lines left out")}`],
  ["keep_lines_matching = ['^step 7 ', 'done\\z']", `${steps(7, 7)}done\n${recall("39 lines left out")}`],
  ["max_lines = 2", steps(1, 2) + recall("39 lines left out")],
  ["tail_lines = 2", `${steps(40, 40)}done\n${recall("39 lines left out")}`],
  ["head_lines = 1\ntail_lines = 1", `${steps(1, 1)}...\ndone\n${recall("39 lines left out")}`],
  ["truncate_lines_at = 9\nmax_lines = 1", `step 1...\n${recall("40 lines left out, 1 line shortened")}`],
  [
    "max_lines = 1\nreplace = [{ pattern = '(\\w+) (?P<n>\\d+) .*', replacement = '${1}0=$n$$' }]",
    `step0=1$\n${recall("40 lines left out, 1 line shortened")}`,
  ],
])("%s", async (body, expected) => {
  expect(await compact("deploy now", RAW, 0, configOf(body))).toBe(expected);
});

test("on_empty shows only when the command is known to have succeeded", async () => {
  const config = configOf("strip_lines_matching = ['.']\non_empty = 'deploy: ok'");
  expect(await compact("deploy", RAW, 0, config)).toBe(`deploy: ok\n${recall("41 lines left out")}`);
  for (const exit of [1, 2, null]) expect(await compact("deploy", RAW, exit, config)).toBe(recall("41 lines left out"));
});

test("tail_lines and max_lines count over an output of many pages", async () => {
  const raw = steps(1, 60_000);
  const rest = recall("59997 lines left out");
  expect(await compact("deploy", raw, 0, configOf("tail_lines = 3"))).toBe(steps(59_998, 60_000) + rest);
  expect(await compact("deploy", raw, 0, configOf("max_lines = 3"))).toBe(steps(1, 3) + rest);
});

async function slowly(body, text, finish) {
  const [shown, archive] = [[], memoryArchive()];
  const compactor = new Compactor(await planFor("deploy", configOf(body)), archive, (bytes) =>
    shown.push(Buffer.from(bytes)),
  );
  for (const line of text.split(/(?<=\n)/)) {
    compactor.push(Buffer.from(line));
    compactor.showAll();
  }
  finish(compactor);
  return { shown: Buffer.concat(shown).toString(), stored: archive.stored().toString() };
}

test("the tail of a slow output is shown once, at the end", async () => {
  const { shown, stored } = await slowly("tail_lines = 20", steps(1, 100), (compactor) => compactor.end(0));
  expect(shown).toBe(steps(81, 100) + recall("80 lines left out"));
  expect(stored).toBe(steps(1, 100));
});

test("a prompt or a signal brings out the lines that were waiting", async () => {
  expect((await slowly("tail_lines = 20", `${steps(1, 5)}Go on? `, () => {})).shown).toBe(`${steps(1, 5)}Go on? `);
  expect((await slowly("tail_lines = 20", steps(1, 5), (compactor) => compactor.flush())).shown).toBe(steps(1, 5));
});

test.each(["./bin/deploy x", "cd app && timeout 5 deploy", "npx deploy", "deploy | tail -50"])(
  "covers %s",
  async (line) => {
    expect((await planFor(line, configOf(""))).rule).toBe("user.it");
  },
);

test.each(["deploy && pytest", "deploy; echo finished", "deploy --help", "deploy > out"])("leaves %s", async (line) => {
  expect(await compact(line, RAW, 0, configOf("max_lines = 1"))).toBe(RAW);
});

test.each(["'deploy now'", "'^deploy (now|later)'"])("exclude_commands = [%s] outranks a filter", async (entry) => {
  const config = configOf("max_lines = 1", `exclude_commands = [${entry}]`);
  expect(await compact("deploy now", RAW, 0, config)).toBe(RAW);
  expect(await compact("deploy soon", RAW, 0, config)).not.toBe(RAW);
});

test("a filter replaces the built-in one, unless after_built_in runs it on that one's result", async () => {
  const raw = `${"test_a.py::test_ok PASSED\n".repeat(50)}${steps(1, 9)}50 passed in 0.1s\n`;
  const filter = "[filters.it]\nmatch_command = '^pytest'\nstrip_lines_matching = ['^step']\n";
  const shown = (text) => compact("pytest", raw, 0, configFrom([{ path: "f.toml", scope: "user", text }]));
  expect(await shown(filter)).toBe(raw.replace(steps(1, 9), "") + recall("9 lines left out"));
  expect(await shown(`${filter}after_built_in = true`)).toBe(`50 passed in 0.1s\n${recall("59 lines left out")}`);
});

test("after_built_in counts the last lines over the whole output of a program that has no rule", async () => {
  const raw = steps(1, 20_000) + "again\n".repeat(9);
  expect(await compact("deploy", raw, 0, configOf("after_built_in = true\ntail_lines = 2"))).toBe(
    `again\n[the line above, 9 times in all]\n${recall("20008 lines left out")}`,
  );
});
