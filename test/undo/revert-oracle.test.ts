import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { project, seenFrom, userRuns } from "../support/losses.ts";
import { compareWithRevert } from "../support/revert-oracle.ts";

const SEEDS = process.env.RTK_SEEDS?.split(",").map(Number) ?? [2];
const COMMITS = 14;

const EDIT = fc.record({
  kind: fc.constantFrom(..."insert insert replace replace delete delete rename rename create remove chmod".split(" ")),
  file: fc.nat(999),
  at: fc.nat(999),
  length: fc.integer({ min: 1, max: 4 }),
});

test.each(SEEDS)("wherever git reverts a commit, the undo of its step gives the same bytes (seed %i)", (seed) => {
  const box = project("git init -q ../source");
  const source = seenFrom(box, "../source");
  let serial = 0;
  // Some lines repeat, as in real code, so that there is more than one way to align two versions.
  const lines = (length) => Array.from({ length }, () => ["}\n", "\n"][++serial % 7] ?? `statement(${serial});\n`);
  const newName = () => `${["", "src/", "lib/deep/"][++serial % 3]}file${serial}.js`;
  const names = [newName(), newName(), newName(), newName()];
  for (const name of names) source.write(name, lines(60).join(""));
  userRuns(source, "commit");

  function apply({ kind, file, at, length }) {
    const name = names[file % names.length];
    const text = source.read(name).split(/(?<=\n)/);
    if (kind === "chmod") return fs.chmodSync(source.path(name), fs.statSync(source.path(name)).mode ^ 0o111);
    if (kind === "remove" || kind === "rename") fs.rmSync(source.path(names.splice(names.indexOf(name), 1)[0]));
    if (kind === "remove" || kind === "create")
      return source.write(names[names.push(newName()) - 1], lines(30).join(""));
    if (kind === "rename") return source.write(names[names.push(newName()) - 1], text.join(""));
    text.splice(at % text.length, kind === "insert" ? 0 : length, ...lines(kind === "delete" ? 0 : length));
    source.write(name, text.join(""));
  }
  const commit = fc.array(EDIT, { minLength: 1, maxLength: 3 });
  for (const edits of fc.sample(fc.noBias(commit), { seed, numRuns: COMMITS })) {
    for (const edit of edits) apply(edit);
    userRuns(source, "commit");
  }

  const results = compareWithRevert({ source: source.cwd, cwd: box.cwd, env: box.env, count: COMMITS });
  expect(results.length).toBeGreaterThan(2);
  expect(results.filter(({ isSame }) => !isSame)).toEqual([]);
});
