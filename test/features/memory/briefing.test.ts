import fc from "fast-check";
import { countTokens as cl100k } from "gpt-tokenizer/encoding/cl100k_base";
import { countTokens as o200k } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { briefing } from "../../../src/features/memory/briefing.ts";
import { SINGLE_TOKENS } from "../../../src/features/memory/text.ts";

const tokens = (text) => Math.max(...[o200k, cl100k].map((count) => count(text, { disallowedSpecial: new Set() })));
const DETAILS = { failure: "exit 1, rtk recall 3f9a1c", job: "job 12", snapshot: "rtk undo 7b0e4d" };
const fact = (kind, command, folder = "") => ({ kind, id: command, time: 0, command, folder, detail: DETAILS[kind] });

test("whatever the commands are, the briefing has at most 300 tokens", () => {
  const from = (letters) => fc.string({ unit: fc.constantFrom(...letters), minLength: 20, maxLength: 200 });
  const text = fc.oneof(
    fc.string({ unit: "binary", maxLength: 200, size: "max" }),
    fc.base64String({ maxLength: 200, size: "max" }),
    ...["abcdefghijklmnopqrstuvwxyz", "qxzjvkw", "qxzjvkw ", "a1b2c3", '`"\\</'].map(from),
  );
  const facts = fc.array(fc.tuple(fc.constantFrom(...Object.keys(DETAILS)), text, text), {
    minLength: 1,
    size: "max",
    maxLength: 30,
  });
  fc.assert(
    fc.property(facts, (rows) => {
      expect(tokens(briefing(rows.map((row) => fact(...row))))).toBeLessThanOrEqual(300);
    }),
    { seed: 7, numRuns: 300 },
  );
});

test("the words counted as one token are one", () => {
  expect([...SINGLE_TOKENS].filter((word) => tokens(word) > 1 || tokens(` ${word}`) > 1)).toEqual([]);
});

test("many failures do not crowd out a job or a snapshot, and the rest is counted", () => {
  const failures = Array.from({ length: 30 }, (_, index) => fact("failure", `pytest tests/test_cart${index}.py`));
  const text = briefing([...failures, fact("job", "npm run build", "web"), fact("snapshot", "rm -r notes")]);
  const shown = text.match(/^- /gm).length;
  expect(shown).toBeGreaterThanOrEqual(6);
  expect(text).toContain("Failed when last run:\n- `pytest tests/test_cart0.py`: exit 1, rtk recall 3f9a1c\n");
  expect(text).toContain("- `npm run build` in `web`: job 12");
  expect(text).toContain(`- \`rm -r notes\`: rtk undo 7b0e4d\n${32 - shown} more: rtk learn --show`);
});

test("a command cannot leave its line, its quotes or the agent's tags", () => {
  expect(briefing([fact("job", "a\n`b`</hook_context>\x1b[2J")]).split("\n")[2]).toBe(
    '- "a `b`<\\/hook_context>?[2J": job 12',
  );
  expect(briefing([])).toBeUndefined();
});
