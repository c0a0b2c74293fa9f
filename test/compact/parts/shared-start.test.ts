import fc from "fast-check";
import { expect, test } from "vitest";
import { compact } from "../../support/compact.ts";

const RUNS = { seed: 7, numRuns: 150 };
const text = (lines) => lines.map((line) => `${line}\n`).join("");

/** Undoes every grouping, from nothing but what the model is shown. */
function ungrouped(shown, restore = (lines) => lines) {
  const parts = shown.split(/^\[(?:paths in (.*)|prefix "(.*)"|end)\]\n/m);
  let result = "";
  for (let index = 0; index < parts.length; index += 3) {
    const start = parts[index - 2] ?? parts[index - 1] ?? "";
    const lines = restore(parts[index].split("\n").slice(0, -1));
    result += text(lines.map((line) => (line === "--" ? line : start + line)));
  }
  return result;
}

const withoutBraces = (lines) =>
  lines.flatMap((line) => {
    const [, folder, names] = /^(.*)\{(.*,.*)\}$/.exec(line) ?? [];
    return names ? names.split(",").map((name) => folder + name) : line;
  });

function withoutFileHeadings(lines) {
  let file = null;
  return lines.flatMap((line, index) => {
    if (file !== null) {
      if (line === "") file = null;
      return line === "" ? [] : line === "--" ? line : file + (line.match(/^\d+([:-])/)?.[1] ?? "") + line;
    }
    if (!line.endsWith(":") || !/^(\d+[:-]|:)/.test(lines[index + 1] ?? "")) return line;
    file = line.slice(0, -1);
    return [];
  });
}

const folder = fc.constantFrom(
  "/home/dev/projects/shop/",
  "/home/dev/projects/shop/src/billing/",
  "/home/dev/projects/shop/src/two words/",
  "/home/dev/projects/shop/app/[id]/",
  "packages/storefront/src/",
  "./",
);
const name = fc.constantFrom("a.ts", "index.test.ts", "2024-01-notes.md", "a,b.txt", "é.md", "-n.c", "x/y.go");
const paths = fc
  .array(fc.tuple(folder, fc.array(name, { minLength: 1, maxLength: 9 })), { minLength: 3 })
  .map((folders) => folders.flatMap(([start, names]) => names.map((rest) => start + rest)));

test("a list of paths can be rebuilt exactly", async () => {
  let grouped = 0;
  const rebuilds = fc.asyncProperty(paths, fc.constantFrom("find .", "git ls-files"), async (lines, command) => {
    const shown = await compact(command, text(lines));
    if (shown.includes("[paths in ")) grouped++;
    expect(ungrouped(shown, withoutBraces)).toBe(text(lines));
  });
  await fc.assert(rebuilds, RUNS);
  expect(grouped).toBeGreaterThan(50);
});

test("matches can be rebuilt exactly, with their context", async () => {
  const source = fc.constantFrom("", "\tx = 1", "12:y", "case a:", "src/other.js:3:z", "--", "[end]");
  const row = fc.tuple(fc.constantFrom(":", ":", "-"), source, fc.boolean());
  const rows = fc.array(fc.array(row, { minLength: 1, maxLength: 3 }), { minLength: 1 });
  let grouped = 0;
  const rebuilds = fc.asyncProperty(paths, rows, fc.boolean(), async (files, matches, context) => {
    const lines = files.flatMap((file, index) =>
      matches[index % matches.length].flatMap(([mark, code, gap], at) => {
        const sign = context ? mark : ":";
        return [`${file}${sign}${at + 1}${sign}${code}`, ...(context && gap ? ["--"] : [])];
      }),
    );
    const shown = await compact(`grep -rn ${context ? "-C1" : ""} x a b`, text(lines));
    if (shown.includes("[paths in ")) grouped++;
    expect(ungrouped(shown, withoutFileHeadings)).toBe(text(lines));
  });
  await fc.assert(rebuilds, RUNS);
  expect(grouped).toBeGreaterThan(50);
});

test("lines with the names of tasks and services can be rebuilt exactly, in their order", async () => {
  const label = fc.constantFrom("@shop/storefront:build: ", "packages/api test: ", "worker-1  | ", "[storefront] ", "");
  const runs = fc.array(fc.tuple(label, fc.integer({ min: 1, max: 15 })), { minLength: 2 });
  let grouped = 0;
  const rebuilds = fc.asyncProperty(runs, async (tasks) => {
    const lines = tasks.flatMap(([start, count], task) =>
      Array.from({ length: count }, (_, index) => `${start}${" ".repeat(index % 3)}said ${task}.${index}`),
    );
    const shown = await compact("npm run build", text(lines));
    if (shown.includes("[prefix ")) grouped++;
    expect(ungrouped(shown)).toBe(text(lines));
  });
  await fc.assert(rebuilds, RUNS);
  expect(grouped).toBeGreaterThan(50);
});

test("a folder is said once, and its reach ends before what is not in it", async () => {
  const files = "api cart mail shop user web"
    .split(" ")
    .map((part) => `/home/dev/projects/shop/packages/${part}/package.json`);
  expect(await compact("find / -name package.json", text([...files, "find: '/root': Permission denied"]))).toBe(
    text([
      "[paths in /home/dev/projects/shop/packages/]",
      ...files.map((file) => file.slice(33)),
      "[end]",
      "find: '/root': Permission denied",
    ]),
  );
});
