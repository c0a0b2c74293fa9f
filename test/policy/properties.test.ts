import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { rewritten } from "../support/policy.ts";

const simple = fc.constantFrom(
  ...[
    "git status",
    "git -C a log -3",
    "A='x; y' pytest -q",
    "timeout 5 make",
    "ls -l 'é 𝄞'",
    "cd x",
    "cat f",
    "tail -5",
  ],
  ...['echo "git status $(git log)"', "npm test 2>&1", "git diff > p", "env -i make", "\\git  status"],
);
const { line } = fc.letrec((tie) => ({
  line: fc.oneof(
    { maxDepth: 4 },
    simple,
    fc
      .tuple(tie("line"), fc.constantFrom(" && ", " || ", "; ", "\n", " | ", " & "), tie("line"))
      .map((parts) => parts.join("")),
    fc
      .tuple(
        fc.constantFrom(
          "( @ )",
          "{ @; }",
          "{ @; } > f",
          "for i in 1; do @; done",
          "if @; then :; fi",
          "x=$( @ )",
          "{ cat <<E\nmake\nE\n@; }",
        ),
        tie("line"),
      )
      .map(([frame, inner]) => frame.split("@").join(inner)),
  ),
}));
const RUNS = { seed: 2, numRuns: 500 };

test("removing the insertions gives the original bytes", async () => {
  await fc.assert(
    fc.asyncProperty(line, async (typed) => {
      expect((await rewritten(typed)).replaceAll("rtk ", "")).toBe(typed);
    }),
    RUNS,
  );
});

test("rewriting twice changes nothing", async () => {
  const withTypedRtk = line.map((text) => text.replace("git status", "rtk git status"));
  await fc.assert(
    fc.asyncProperty(fc.oneof(line, withTypedRtk), async (typed) => {
      const once = await rewritten(typed);
      expect(await rewritten(once)).toBe(once);
    }),
    RUNS,
  );
});

test("bash accepts every rewrite", async () => {
  const lines = await Promise.all(fc.sample(line, RUNS).map((typed) => rewritten(typed)));
  expect(lines.filter((text) => text.includes("rtk ")).length).toBeGreaterThan(100);
  expect(spawnSync("bash", ["-n"], { input: lines.join("\n"), encoding: "utf8" })).toMatchObject({
    status: 0,
    stderr: "",
  });
});

test("no text crashes the engine", async () => {
  const pieces = fc.constantFrom(
    ..."git status make $( ) ` \" ' << E { } ( ; | & \\ ${ (( [[ case in do > é \0 \n".split(" "),
    " ",
  );
  await fc.assert(
    fc.asyncProperty(fc.array(pieces, { maxLength: 25 }), async (parts) => {
      expect((await rewritten(parts.join(""))).replaceAll("rtk ", "")).toBe(parts.join(""));
    }),
    { ...RUNS, numRuns: 3000 },
  );
});
