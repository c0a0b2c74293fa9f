import { expect, test } from "vitest";
import { compact } from "../../support/compact.ts";

const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join("");

test("tsc errors merge only when their explanations agree too", async () => {
  const raw = lines(6, (n) => `app/(shop)/a.ts(${n},1): error TS2322: Not assignable.\n  Field ${n % 2} differs.`);
  expect(await compact("tsc", raw, 2)).toBe(
    "app/(shop)/a.ts\n" +
      "  1:1, 3:1, 5:1 error TS2322: Not assignable.\n    Field 1 differs.\n" +
      "  2:1, 4:1, 6:1 error TS2322: Not assignable.\n    Field 0 differs.\n",
  );
});

test("an ESLint message without a rule keeps its own spaces", async () => {
  const raw = `/app/a.js\n${lines(9, (n) => `  ${n}:1  error  Parsing error: Unexpected token "a  b"`)}`;
  expect(await compact("eslint .", raw, 1)).toContain('8:1, 9:1 error Parsing error: Unexpected token "a  b"\n');
});

test("a file that Prettier prints stays exact", async () => {
  const source = lines(40, () => "src/a.js 5ms (unchanged)");
  expect(await compact("npx prettier notes.md", source)).toBe(source);
});

test("a deprecation that speaks of security keeps its words", async () => {
  const notice = "npm warn deprecated web@1.0.0: This version has a security vulnerability\n";
  const raw = lines(9, (n) => `npm warn deprecated old@${n}.0.0: This version is no longer supported`) + notice;
  expect(await compact("npm ci", raw)).toContain(`old@8.0.0, old@9.0.0\n${notice}`);
});
