import fs from "node:fs";
import { expect, test } from "vitest";
import { startInTerminal } from "../../agents/support/terminal.ts";
import { recorded } from "../../support/hooks.ts";
import { has, sandbox } from "../../support/sandbox.ts";
import { idIn, writeCorrection } from "./transcript.ts";

const NOTE = "Use `python3`, not `python` (not installed).";

function project() {
  const box = sandbox();
  box.rtk(["init", "--with", "memory"]);
  writeCorrection(box, "python a.py", "python3 a.py");
  return box;
}
const learn = (box, ...args) => box.rtk(["learn", ...args]);
const loaded = (box, changes) =>
  box.hook("gemini", recorded(box, "gemini.SessionStart", changes))?.hookSpecificOutput.additionalContext;

test("it is off until init turns it on", () => {
  expect(learn(sandbox())).toMatchObject({ status: 1, stderr: expect.stringContaining("rtk init --with memory") });
});

test("a note loads once accepted, in its project only, until it is forgotten", () => {
  const box = project();
  writeCorrection(box, "pip list", "pip3 list", box.tmp);
  const { stdout } = box.rtk(["learn"], { input: "y\n" });
  expect(stdout).toContain(NOTE);
  expect(stdout).not.toContain("pip");
  expect(loaded(box)).toBeUndefined();

  const id = idIn(stdout);
  expect(learn(box, "--accept", id, "nosuch").stderr).toContain("no note nosuch");
  expect(learn(box, "--accept", id, "--dry-run").stdout).toContain("Would be accepted");
  expect(loaded(box)).toBeUndefined();
  learn(box, "--accept", id);
  expect(loaded(box)).toContain(`\n- ${NOTE}`);
  expect(loaded(box, { cwd: box.tmp })).toBeUndefined();
  expect(learn(box, "--show").stdout).toContain(`${id}  ${NOTE}`);

  learn(box, "--forget", id);
  expect(loaded(box)).toBeUndefined();
  expect(learn(box).stdout).toContain("0 new corrections");
  expect(fs.readdirSync(box.cwd)).toEqual([]);
});

test("a transcript's text is neither run nor sent to the terminal as codes", () => {
  const box = project();
  writeCorrection(box, "a\x1b[2J`touch\tx`$(touch\tx) 1 2 3", "b 1 2 3");
  box.write("~/.claude/projects/any/broken.jsonl", "{\n");
  box.tool("claude", "true");
  const { stdout } = learn(box);
  expect(stdout).toContain('not "a?[2J`touch x`$(touch x)"');
  expect(stdout).toContain("Skipped 1 line");
  expect(stdout).not.toContain("\x1b");
  learn(box, "--distill");
  expect(box.bash("find ~ . -name x").stdout).toBe("");
});

test("--dry-run prints the agent's command, and neither runs nor stores anything", () => {
  const box = project();
  box.tool("claude", `touch ${box.cwd}/ran`);
  const files = () => box.bash("find ~ . -type f").stdout;
  const before = files();
  expect(learn(box, "--distill", "--dry-run").stdout).toMatch(/Would run.*\nclaude -p [\s\S]*"python a.py"/);
  expect(files()).toBe(before);
});

test("--distill goes by the reply, not by the exit status", () => {
  const box = project();
  const id = idIn(learn(box).stdout);
  box.tool("gemini", "echo 'API Error: 401'");
  expect(learn(box, "--distill")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/no note.*API Error: 401/),
  });
  box.tool("gemini", `echo "{\\"id\\":\\"${id}\\",\\"note\\":\\"hooks $RTK_HOOK_ENABLED, sees $(ls)\\"}"; exit 3`);
  box.write("a.py", "");
  expect(learn(box, "--distill").status).toBe(0);
  learn(box, "--accept", id);
  expect(loaded(box)).toMatch(/- hooks 0, sees no-tools.toml$/);
});

test("an agent that cannot draft, or is not there, is named", () => {
  const box = project();
  expect(learn(box, "--agent", "cursor").stderr).toContain("cannot draft notes with cursor");
  expect(learn(box, "--agent", "codex").stderr).toContain("codex is not on the PATH");
});

test.runIf(has("tmux"))("it asks on a terminal, unless that is an agent's", async () => {
  const box = project();
  const ui = startInTerminal(box, ["sh", "-c", "GEMINI_CLI=1 rtk learn; rtk learn; echo ended; cat"], {});
  await ui.until(() => ui.screen().includes("[y]es"));
  expect(ui.screen()).toContain("None loads until it is accepted");
  ui.press("y", "Enter");
  await ui.until(() => ui.screen().includes("ended"));
  expect(loaded(box)).toContain(NOTE);
});
