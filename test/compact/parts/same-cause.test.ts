import { describe, expect, test } from "vitest";
import { compact, RECALL_LINE } from "../../support/compact.ts";
import { SAMPLES } from "../../support/samples.ts";

/** The message itself, and not the source line that holds it in quotes. */
const MESSAGE = /(?<!")DATABASE_URL is not set/g;
const sample = (id) => SAMPLES.find((entry) => entry.id === id);

describe.each(SAMPLES.filter(({ name }) => name.startsWith("one-cause")))("$id", ({ command, raw, exit }) => {
  test("says the shared message once", async () => {
    const shown = await compact(command, raw, exit);
    expect(shown.match(MESSAGE)).toHaveLength(1);
    expect(shown).toMatch(RECALL_LINE);
  });

  test("shows a message that differs in one word", async () => {
    const { index } = [...raw.matchAll(MESSAGE)][2];
    const odd = raw.slice(0, index) + raw.slice(index).replace("DATABASE_URL", "REPLICA_URL");
    expect(await compact(command, odd, exit)).toContain("REPLICA_URL is not set");
  });
});

test.each([
  ["go/one-cause-verbose", (raw) => raw.replaceAll("--- FAIL", "--- PASS")],
  ["cargo/one-cause", (raw) => raw.replaceAll("failures:", "successes:")],
])("%s: what passing tests print is no error", async (id, asPassing) => {
  const { command, raw } = sample(id);
  expect((await compact(command, asPassing(raw))).match(MESSAGE)).toEqual(raw.match(MESSAGE));
});

test("a log line that two Go tests share is not taken for their error", async () => {
  const log = "    db_test.go:7: starting the database of the shop on a free port of this machine\n";
  const run = (name) => `=== RUN   ${name}\n${log}ready\n    db_test.go:9: no ${name}\n--- FAIL: ${name} (0.00s)\n`;
  const raw = Array.from({ length: 20 }, (_, index) => run(`Test${index}`)).join("");
  expect(await compact("go test -v", raw, 1)).toBe(raw);
});
