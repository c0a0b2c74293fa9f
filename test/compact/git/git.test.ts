import { describe, expect, test } from "vitest";
import { readArgv } from "../../../src/command/launchers.ts";
import { matchCommand } from "../../../src/compact/commands/match.ts";
import { compact, RECALL_LINE } from "../../support/compact.ts";
import { SAMPLES } from "../../support/samples.ts";
import { sandbox } from "../../support/sandbox.ts";

const sample = (id) => SAMPLES.find((entry) => entry.id === id).raw;
const numbered = (text, count) => Array.from({ length: count }, (_, index) => `${text} ${index}\n`).join("");

/** A repository in which `files` were committed as the first of each pair, and then changed to the second. */
function repository(files) {
  const box = sandbox();
  for (const [name, [before]] of Object.entries(files)) box.write(name, before);
  box.bash("git init -q -b main && git add -A && git commit -qm first");
  for (const [name, [, after]] of Object.entries(files)) box.write(name, after);
  return box;
}

describe("diffs", () => {
  const TRICKY = [
    "-- a/x\n++ b/x\ndiff --git a/yarn.lock b/yarn.lock\n@@ -1 +1 @@\nindex 1..2\n",
    "\ttab\r\n\x1b[31mred\x1b[0m\n10%\r20%\nsame\nsame\nsame\nsame\nsame\n",
    "Error: x\n    at run (node:internal/a:1:1)\n    at run (node:internal/b:1:1)\n    at run (node:internal/c:1:1)\nno newline",
  ].join("");
  const hunkOf = (diff) => diff.slice(diff.indexOf("\n@@"));

  test.each(["rtk git diff", "git diff | rtk head -99", "rtk ./check.sh"])("%s keeps every byte of a hunk", (line) => {
    const box = repository({ "a rather long folder name/and a file name.txt": ["-- a/y\n", TRICKY] });
    box.write("check.sh", "#!/bin/sh\necho checking; git diff\n", 0o755);
    const raw = box.bash("git diff").stdout;
    const shown = box.bash(line).stdout;
    expect(shown).toContain(hunkOf(raw));
    if (line.includes("check")) expect(shown).toBe(`checking\n${raw}`);
    else expect(shown).toMatch(/^diff a rather long folder name\/and a file name.txt\n@@/);
  });

  test("blob ids go without a recall line, but a link stays marked", () => {
    const files = Object.fromEntries(["one", "two", "three", "four"].map((name) => [`src/${name}.js`, ["a\n", "b\n"]]));
    const box = repository(files);
    box.bash("ln -s a link; git add link; git commit -qm link; ln -sf b link");
    const shown = box.bash("rtk git diff").stdout;
    expect(shown).toContain("diff src/one.js\n@@ -1 +1 @@\n-a\n+b\n");
    expect(shown.match(/^index .*/gm)).toEqual([expect.stringMatching(/ 120000$/)]);
    expect(shown).not.toMatch(RECALL_LINE);
    expect(box.bash("rtk git diff --full-index").stdout).toBe(box.bash("git diff --full-index").stdout);
  });

  test("a conflict's hunk is shielded too", async () => {
    const box = repository({ a: ["base\n", TRICKY] });
    box.bash(
      "git commit -qam ours; git checkout -qb side HEAD~; echo theirs > a; git commit -qam theirs; git merge main",
    );
    const raw = box.bash("git diff").stdout;
    expect(raw).toContain("@@@");
    expect(await compact("./check.sh", raw)).toBe(raw);
  });

  test("a lock file folds unless it was asked for, and the next file stays", () => {
    const box = repository({ "Cargo.lock": [numbered("old", 30), numbered("new", 40)], "main.rs": ["a\n", "b\n"] });
    const folded = box.bash("rtk git diff").stdout;
    expect(folded).toContain("Cargo.lock: +40 -30 lines left out]\ndiff main.rs\n@@ -1 +1 @@\n-a\n+b\n");
    expect(folded).toMatch(RECALL_LINE);
    for (const args of ["Cargo.lock", "-- '*.lock'", "-Gnew"]) {
      expect(box.bash(`rtk git diff ${args}`).stdout).toContain("+new 39\n");
    }
    expect(
      matchCommand(readArgv(["git", "diff", "Cargo.lock"])).rule.recognisable({ args: ["diff", "Cargo.lock"] }),
    ).toBe(false);
  });

  test.each([
    "show HEAD:fix.patch",
    "show :fix.patch",
    "log --format=%B",
    "log --pretty=raw",
    "diff --word-diff",
    "diff --binary",
    "diff -z",
    "status --porcelain=v2",
  ])("git %s stays as it is", async (args) => {
    const raw = sample("git/log-patch");
    expect(await compact(`git ${args}`, raw)).toBe(raw);
  });
});

describe("the log", () => {
  test("a message that quotes a commit is no commit", () => {
    const box = repository({ a: ["a\n", "b\n"] });
    const quoted = `commit ${"a".repeat(40)}\nAuthor: Test <test@example.invalid>`;
    box.run("git", ["commit", "-qam", `second\n\n${quoted}\n\nlast words`]);
    const shown = box.bash("git log | rtk head -50").stdout;
    expect(shown).toContain(`Test: second\n${quoted.replace(/^/gm, "    ")}\n    \n    last words\n`);
    expect(shown).toContain(`${box.bash("git rev-parse HEAD~").stdout.slice(0, 10)} 2024-01-01 Test: first\n`);
  });

  test("a single commit keeps its whole header", async () => {
    const [first] = sample("git/log-patch").split(/^(?=commit )/m);
    expect(await compact("git show", first)).toContain(first.slice(0, first.indexOf("diff --git")));
  });

  test("dates that were asked for stay", async () => {
    expect(await compact("git log --date=local", sample("git/log"))).toBe(sample("git/log"));
  });
});

test.each(["git/status", "git/log"])("%s reads the same from a terminal", async (id) => {
  const line = id.replace("/", " ");
  const drawn = sample(id).replaceAll("\t", " ".repeat(8)).replace(/ +$/gm, "");
  expect(await compact(line, drawn)).toBe(await compact(line, sample(id)));
});

test("a server's and a hook's words stay among the progress", async () => {
  const words = "remote: Counting objects: 3 are too large\nhint: The 'pre-push' hook was ignored\n";
  expect(await compact("git push", words + sample("git/push"))).toContain(words);
});

test.each(["commit", "commit -pm x", "commit -m x --edit", "rebase -i HEAD~2", "rebase --continue", "stash -p"])(
  "git %s may need the terminal, and is not covered",
  (args) => {
    expect(matchCommand(readArgv(["git", ...args.split(" ")]))).toBeUndefined();
  },
);

test("a blob that is named by its hash stays exact, even a saved log with patches", async () => {
  const { raw } = SAMPLES.find(({ id }) => id === "git/log-patch");
  for (const command of ["git show 0123abc", "git show 0123abc | head -500", "git show HEAD 0123abc"])
    expect(await compact(command, raw), command).toBe(raw);
  const hash = /^commit (\w{7})/.exec(raw)[1];
  expect(await compact(`git show ${hash}`, raw)).not.toContain("diff --git");
});

test("git's status 128 is no sign of a run cut short, as a signal's is", async () => {
  const passes = `running 40 tests\n${numbered("test db::reads", 40).replace(/ (\d+)\n/g, "_$1 ... ok\n")}fatal: cannot lock ref 'HEAD'\n`;
  expect(await compact("git commit -m x", passes, 143)).toContain("[latest line left out");
  expect(await compact("git commit -m x", passes, 128)).toMatch(/fatal: cannot lock ref 'HEAD'\n\[\d+ lines left out/);
});
