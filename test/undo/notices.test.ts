import { describe, expect, test } from "vitest";
import { agentWrites } from "../support/backups.ts";
import { call, project, script } from "../support/losses.ts";

const SETUP =
  "repository .; ignore dist/ .env; echo mine | tee notes.md .env >> app.js; random 9 dist/a; seq 9 > clean; git add clean; git commit -qm clean";

describe("the user is told in one line", () => {
  test.each([
    ["rm notes.md", "notes.md"],
    ["git clean -fdxq", ".env"],
    ["git checkout -q app.js", "app.js"],
    ["git reset -q --hard", "app.js"],
    [": > .env", ".env"],
  ])("of `%s`", (line, file) => {
    const said = call(project(SETUP), line);
    expect(said).toMatch(/^[^\n]*undo[^\n]*$/);
    expect(said).toContain(line);
    expect(said.replace(line, "")).toContain(file);
  });

  test("of the loss of another session's file", () => {
    const box = project(SETUP);
    call(box, "echo draft > theirs", { session_id: "other" });
    expect(call(box, "rm theirs")).toContain("theirs");
  });

  test("of the loss of their edit to a file that the session made", () => {
    const box = project(SETUP);
    call(box, "echo draft > plan.md");
    box.write("plan.md", "draft\nmy thoughts\n");
    expect(call(box, "rm plan.md")).toContain("plan.md");
  });

  test("unless they have turned that off", () => {
    expect(call(project(SETUP, { settings: { notices: false } }), "rm notes.md")).toBeUndefined();
  });
});

test("ordinary work brings no line", () => {
  const box = project(SETUP);
  agentWrites(box, "scratch.js", "try()\n");
  const lines = [
    "sed -i s/^3$/three/ app.js; echo more >> notes.md",
    "mv notes.md NOTES.txt",
    "rm scratch.js",
    "echo again >> clean",
    "git checkout -q clean",
    "rm -r clean dist",
    "git stash -uq",
    "git stash pop -q",
    "git add -A; git commit -qm work",
    "git checkout -qb old HEAD~",
  ];
  expect(lines.flatMap((line) => (script(box, line) ? line : []))).toEqual([]);
});
