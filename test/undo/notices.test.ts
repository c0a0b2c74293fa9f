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

  test("with a command that this set-up of the agent knows", () => {
    const box = project(SETUP);
    box.rtk(["init", "--global", "--agent", "claude", "--hook-only"]);
    expect(call(box, "rm notes.md")).toMatch(/back: ! rtk undo \w+$/);
    box.rtk(["init", "--global", "--agent", "claude"]);
    expect(call(box, "rm .env")).toMatch(/back: \/rtk-undo \w+$/);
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

  test("of the loss of their lines, which the session has only stashed and brought back", () => {
    const box = project(SETUP);
    for (const line of ["git stash -qu", "git stash pop -q"]) expect(call(box, line)).toBeUndefined();
    expect([call(box, "git checkout -q app.js"), call(box, "rm notes.md")]).toEqual([
      expect.stringContaining("work in app.js"),
      expect.stringContaining("deleted notes.md"),
    ]);
  });

  test("of a dropped stash of their work, unless it was applied or held only the session's", () => {
    const box = project(SETUP);
    const dropping = (...lines) => [...lines, "git stash drop -q"].map((line) => call(box, line)).at(-1);
    expect(dropping("git stash -q", "git stash apply -q")).toBeUndefined();
    expect(dropping("git stash -q")).toContain("dropped stashed work");
    expect(dropping("echo scratch >> clean", "git stash -q")).toBeUndefined();
  });

  test("of the loss of their file under a new name, and not of the session's own", () => {
    const box = project(SETUP);
    for (const line of ["echo scratch > one", "mv one two", "rm two", "mv notes.md old.md"])
      expect(call(box, line)).toBeUndefined();
    expect(call(box, "rm old.md")).toContain("deleted old.md");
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
