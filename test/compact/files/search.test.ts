import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compact, RECALL_LINE } from "../../support/compact.ts";
import { sandbox } from "../../support/sandbox.ts";

test("every line can be rebuilt from what is shown", async () => {
  const path = fc.constantFrom(
    "src/billing/invoice.js",
    "src/two words.txt",
    "src/a.b:c.txt",
    "src/-n",
    "src/x-1-y.js",
  );
  const text = fc.constantFrom("", "\tx\r", "12:y", "src/other.js:3:z", "\x1b[31mred", "--");
  const matches = fc.array(fc.tuple(path, fc.array(text, { minLength: 1, maxLength: 4 })), { minLength: 9 });
  const rebuilds = fc.asyncProperty(matches, async (files) => {
    const raw = files.flatMap(([name, lines]) => lines.map((line, at) => `${name}:${at + 1}:${line}\n`)).join("");
    const rebuilt = (await compact("grep -rn x src", raw)).replace(
      /^(src.*:)\n((?:[\d:][^\n]*\n)+)\n/gm,
      (_, name, rows) => rows.replace(/:?([^\n]+\n)/g, (_row, rest) => name + rest),
    );
    expect(rebuilt).toBe(raw);
  });
  await fc.assert(rebuilds, { seed: 1, numRuns: 60 });
});

test.each([
  "grep png rules.mk",
  "grep -r png rules.mk",
  "grep -rh png .",
  "grep -A 3 -e png rules.mk",
  "grep --include '*.mk' -r png rules.mk",
  "rg -I png",
  "rg -g '*.mk' png rules.mk",
  "grep -rc png .",
  "grep -r png .; grep png rules.mk",
])("a file's own lines are not taken for paths after %s", async (line) => {
  const raw = "images/large/cover.png: cover.svg\n".repeat(12);
  expect(await compact(line, raw)).toBe(raw);
});

test("matches are grouped behind head, and in git grep", () => {
  const box = sandbox();
  box.write("src/billing/invoice.js", "\tneedle();\r\n".repeat(12));
  box.bash("git init -q && git add -A");
  for (const line of ["grep -rn needle src | rtk head -20", "rtk git grep -n needle"]) {
    expect(box.bash(line).stdout).toMatch(/^src\/billing\/invoice.js:\n1:\tneedle\(\);\r\n2:/);
  }
});

describe("a huge line", () => {
  const filler = "var a=1;".repeat(500);
  const raw = `dist/app.js:1:${filler}connect(db,5)${filler}\n`;

  test.each(["connect", "-i CONNECT", "'conn.*db'", "-F 'connect(db'", "'absent\\|connect('", "-E 'connects?'"])(
    "is cut around %s",
    async (pattern) => {
      const shown = await compact(`grep -rn ${pattern} dist`, raw);
      expect(shown).toMatch(/^dist\/app.js:1:var a.*\[… \d+ characters …\].*connect\(db,5\).*characters …\]\n/);
      expect(shown).toMatch(RECALL_LINE);
      expect(shown.length).toBeLessThan(600);
    },
  );

  test("counts the matches that it does not show", async () => {
    expect(await compact("grep -rn var dist", raw)).toContain("[995 more matches in this line]");
  });

  test.each(["-o 'var.*'", "-v absent", "'var.*db'", "-E '(var)?connect'", "-f patterns", "'[0-9]'"])(
    "stays whole where %s does not tell the place",
    async (pattern) => {
      expect(await compact(`grep -rn ${pattern} dist`, raw)).toBe(raw);
    },
  );
});

test("binary files that match are listed under one message", async () => {
  const names = Array.from({ length: 9 }, (_, index) => `part${index}.pyc`);
  const raw = names.map((name) => `grep: shop/__pycache__/${name}: binary file matches\n`).join("");
  expect(await compact("grep -r total shop", raw)).toBe(`grep: binary files match:\nshop/__pycache__/{${names}}\n\n`);
});
