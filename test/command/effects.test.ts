import { expect, test } from "vitest";
import { effectOf, onlyReads } from "../../src/command/effects.ts";
import { readLine } from "../../src/command/read.ts";

const calls = (text) => readLine(text, "/project", {}).invocations;

test.each([
  ["sudo grm -dR -- a -b", { kind: "remove", paths: ["a", "-b"], takesFolders: "all", onlyUnlinks: true }],
  ["shred -n 3 -u key", { kind: "remove", paths: ["key"], onlyUnlinks: false }],
  ["rm --help /", { paths: [] }],
  ["cp -t out a b", { kind: "copy", sources: ["a", "b"], target: "out", targetIsFolder: true }],
  ["find -L -name x -rm", { options: ["-L"], roots: ["."], expression: ["-name", "x", { does: "delete" }] }],
  ["find -D tree a b -exec rm {} +", { roots: ["a", "b"], expression: [{ command: ["rm", "{}"], isTest: false }] }],
  ["rsync -a --delete out/ web:/srv", { kind: "sync", host: "web", mirrors: ["/srv/"] }],
])("%s", (line, effect) => expect(effectOf(calls(line)[0])).toMatchObject(effect));

test.each([
  [`echo "'a b' c" | xargs rm`, [["a b", "c"]]],
  ["printf 'a b\\0c\\0' | xargs -0 -n1 rm", [["a b"], ["c"]]],
  [
    "printf 'a b\\nc\\n' | xargs -I@ rm @ @.bak",
    [
      ["a b", "a b.bak"],
      ["c", "c.bak"],
    ],
  ],
])("a line lists the commands that xargs builds: %s", (line, expected) => {
  expect(calls(line).flatMap(({ program, args }) => (program === "rm" ? [args] : []))).toEqual(expected);
});

test.each([
  ["rtk changes --stat", true],
  ["rtk show 1a a.txt", true],
  ["rtk blame a.txt", true],
  ["rtk review --no-open", true],
  ["rtk undo --list", true],
  ["rtk undo 1a --dry-run", true],
  ["rtk undo", false],
  ["rtk undo --file --list", false],
  ["rtk undo --list --purge", false],
  ["find . -printf '%p' -ls", true],
  ["find . -fprint list", false],
])("%s only reads: %s", (line, reads) => expect(onlyReads(calls(line)[0], false)).toBe(reads));
