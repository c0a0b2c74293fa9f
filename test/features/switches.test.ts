import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { claude } from "../../init/claude.ts";
import { withFeatures } from "../../init/core/features.ts";
import { sandbox } from "../support/sandbox.ts";

const eventsIn = (box, file) =>
  Object.entries(parse(box.read(file)).hooks).flatMap(([event, groups]) => groups.map(() => event));
const CLAUDE = "~/.claude/settings.json";
const USUAL_EVENTS = [
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "SessionStart",
  "UserPromptSubmit",
  "PostToolBatch",
];

test("a feature registers its events, stays on through a plain init, and goes with an uninstall", () => {
  const box = sandbox();
  box.rtk(["init"]);
  expect(eventsIn(box, CLAUDE)).toEqual(USUAL_EVENTS);
  expect(box.rtk(["init", "--with", "inbox", "--dry-run"]).stdout).toMatch(/\+ +"Stop"[\s\S]*\+ +"AfterAgent"/);
  expect(box.rtk(["init", "--show"]).stdout).not.toContain("inbox");

  box.rtk(["init", "--with", "inbox"]);
  expect(box.rtk(["init"]).stdout).toContain("already set up");
  expect(eventsIn(box, CLAUDE)).toEqual([...USUAL_EVENTS, "Stop"]);
  expect(eventsIn(box, "~/.gemini/settings.json")).toContain("AfterAgent");
  expect(box.rtk(["init", "--show"]).stdout.match(/^ +inbox .*: installed$/gm)).toHaveLength(2);

  box.rtk(["init", "--uninstall"]);
  expect(box.bash("cd ~ && find . -path ./.local -prune -o -type f -print").stdout).toBe("");
});

test("--uninstall --with removes that feature alone, from the agents named", () => {
  const box = sandbox();
  box.rtk(["init", "--with", "inbox"]);
  expect(box.rtk(["init", "--claude", "--uninstall", "--with", "inbox"]).stdout).toContain("inbox is removed");
  expect(eventsIn(box, CLAUDE)).toEqual(USUAL_EVENTS);
  expect(box.rtk(["init", "--show"]).stdout.match(/^ +inbox .*/gm)).toEqual([expect.stringContaining("gemini")]);
});

test("an unknown feature is refused before anything is written", () => {
  const box = sandbox();
  const { status, stderr } = box.rtk(["init", "--with", "inbocks"]);
  expect([status, box.exists(CLAUDE)]).toEqual([1, false]);
  expect(stderr).toMatch(/unknown feature "inbocks". Choose from: .*inbox/);
});

test("an event that the agent does not have is named, with what is lost", () => {
  const installer = withFeatures(claude, "claude", { lifecycle: { sessionStart: "SessionStart" } });
  const target = { project: sandbox().cwd, hookOnly: true, rtk: "rtk", env: {}, features: { inbox: true } };
  expect(installer.lacks(target)).toEqual(["inbox has no turn-end hook here, so no message reaches the model."]);
  expect(installer.files(target)[0].manual).not.toContain('"Stop"');
});
