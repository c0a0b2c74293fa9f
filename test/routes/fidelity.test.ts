import { describe, expect, test } from "vitest";
import { claudeRuns } from "../support/hooks.ts";
import { sandbox } from "../support/sandbox.ts";

// Faults that users of similar tools have reported, by kind. Each line runs twice: as typed, and through the hook.

const PROJECT = `
  git init -q -b main . && mkdir src .hidden && seq -f 'const lamp%g = 1;' 80 > src/a.js && cp src/a.js .hidden/b.js
  printf 'lamp\\0\\1' > blob.bin && git add . && git commit -qm 'first'
  for i in $(seq 30); do git commit -q --allow-empty -m "change $i."; done
  git checkout -qb side && git commit -q --allow-empty -m 'side work' && git checkout -q main && git merge -q --no-ff side -m 'join side'
  sed -i.bak 's/= 1/= 2/' src/a.js && rm src/a.js.bak`;

function bothWays(line, setup = "") {
  return [false, true].map((hooked) => {
    const box = sandbox();
    box.bash(`${PROJECT}\n${setup}`);
    const command = hooked ? claudeRuns(box, line) : line;
    const { stdout, status } = box.bash(command);
    const files = box.bash("find . -name .git -prune -o -type f -exec cksum {} + | sort").stdout;
    return { command, result: { output: stdout.replaceAll(box.root, ""), status, files } };
  });
}

describe("the result is the very same", () => {
  test.each([
    [
      "a machine consumer",
      "grep -n lamp src/a.js | wc -l; git diff > p && git apply --check -R p; ls -l src | awk '{print $NF}'",
    ],
    ["a substitution", 'test "$(git log | wc -l)" -gt 100 && echo "$(git status)"'],
    [
      "flags that a wrapper might claim",
      "grep -h -m1 lamp src/a.js .hidden/b.js; grep lamp blob.bin; find . -name 'b.js' -newermt 2001-01-01",
    ],
    [
      "the program that was meant",
      "make() { echo mine; }; make; env GIT_AUTHOR_NAME=Other git commit -qam x && git log -1 --format=%an",
    ],
    [
      "shell syntax",
      "cat > s <<'E'\ngit status\nE\nA='x; git log'; echo \"$A\"; cd src && ls -l >/dev/null && basename \"$PWD\"",
    ],
    ["a window on a file", "head -24 src/a.js; git show HEAD:src/a.js"],
    ["tiny output", "ls src"],
  ])("for %s", (_, line) => {
    const [raw, hooked] = bothWays(line);
    expect(hooked.result).toEqual(raw.result);
  });
});

describe("compacted output keeps its status and its facts", () => {
  const rejectingHook =
    "printf '#!/bin/sh\\nseq -f \"checked %%g files\" 40; echo no lamps allowed; exit 1' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit";

  test.each([
    ["every commit, merges too", "git log", "", ["join side", "side work", "change 1.", "change 30.", "first"]],
    ["every changed line", "git -C . diff -- src", "", ["-const lamp1 = 1;", "+const lamp80 = 2;"]],
    [
      "a suite that fails to load",
      "node --test",
      "echo 'require(\"./gone\")' > x.test.js",
      ["Cannot find module './gone'", "fail 1"],
    ],
    [
      "a failure's word in a passing test",
      "node --test",
      'echo \'require("node:test")("FAILED", () => {})\' > x.test.js',
      ["pass 1", "fail 0"],
    ],
    ["a rejected commit", "git commit -am x", rejectingHook, ["no lamps allowed"]],
    ["an unknown date format", "TIME_STYLE='+%d. Okt' ls -l", "touch 'two words' $(seq 10)", ["two words", "blob.bin"]],
    [
      "the project's own script",
      "npm run lint",
      `echo '{"scripts":{"lint":"echo rule H7; exit 2"}}' > package.json`,
      ["rule H7"],
    ],
  ])("for %s", (_, line, setup, facts) => {
    const [raw, hooked] = bothWays(line, setup);
    expect(hooked.command).toContain("rtk ");
    expect(hooked.result).toMatchObject({ status: raw.result.status, files: raw.result.files });
    for (const fact of facts) expect(hooked.result.output).toContain(fact);
  });
});
