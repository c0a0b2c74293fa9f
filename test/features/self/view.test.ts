import fs from "node:fs";
import { expect, test } from "vitest";
import { claude } from "../../../protocols/claude.ts";
import { gemini } from "../../../protocols/gemini.ts";
import { viewOf } from "../../../src/features/self/view.ts";

/** Each file is `tmux capture-pane -e` of the real agent, and then the cursor's row. */
function view(name, change = (rows) => rows) {
  const [rows, row] = fs.readFileSync(`${import.meta.dirname}/samples/${name}.ansi`, "utf8").split("cursor row ");
  const { screen } = { claude, gemini }[name.split(".")[0]].capabilities;
  return viewOf({ rows: change(rows), cursorRow: Number(row) }, screen);
}

const IN_BOTH = [
  ["idle", "ready", ""],
  ["typed", "ready", "go"],
  ["wrapped", "ready", "word".repeat(40)],
  ["busy", "busy", ""],
  ["compacting", "busy", ""],
  ["approval", "question", ""],
  ["shell-mode", "hidden", ""],
];

test.each([
  ...["claude", "gemini"].flatMap((agent) => IN_BOTH.map(([name, ...rest]) => [`${agent}.${name}`, ...rest])),
  ["claude.menu", "ready", "/compact"],
  ["claude.suggestion", "ready", ""],
  ["gemini.menu", "ready", "/compress"],
  ["gemini.yolo", "ready", ""],
  ["gemini.no-colour", "ready", ""],
])("%s is %s", (name, state, typed) => {
  expect(view(name)).toMatchObject({ state, typed });
});

test.each(["claude.idle", "gemini.idle"])("a reply that speaks of the busy line leaves %s ready", (name) => {
  const reply = "it says esc to interrupt, or (esc to cancel, 3s). Do you want to proceed?";
  expect(view(name, (rows) => rows.replace("done", reply)).state).toBe("ready");
});

test("a draft with the cursor on its first letter is no suggestion", () => {
  expect(view("claude.suggestion", (rows) => rows.replace("[0;2m", "[0m")).typed).toBe('Try"refactor<filepath>"');
});
