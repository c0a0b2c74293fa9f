import { expect, test } from "vitest";
import { recorded } from "../support/hooks.ts";
import { RTK, SYSTEM_PATH, sandbox } from "../support/sandbox.ts";
import { outcomeIn } from "./wires.ts";

const RULES = "~/.codex/rules/default.rules";
const isRewritten = (box, command) => outcomeIn(box, "codex", command).runs !== command;

test("a call from code mode is rewritten like any other", () => {
  const box = sandbox();
  const payload = { ...recorded(box, "codex.PreToolUse.code-mode"), tool_input: { command: "git status" } };
  expect(box.hook("codex", payload).hookSpecificOutput.updatedInput).toEqual({ command: `${RTK} git status` });
});

test("a typed rtk works in a shell whose PATH lacks it, unless a rule is about that very command", () => {
  const box = sandbox();
  const { runs } = outcomeIn(box, "codex", "cd . && rtk recall abc123 | tail -1; echo 'rtk recall'");
  expect(runs).toBe(`cd . && ${RTK} recall abc123 | tail -1; echo 'rtk recall'`);
  expect(box.bash(runs, { env: { PATH: SYSTEM_PATH } }).stdout).toContain("no stored output");
  box.write(RULES, 'prefix_rule(pattern=["rtk", "undo"], decision="prompt")');
  expect(["rtk undo", "rtk recall abc123"].map((command) => isRewritten(box, command))).toEqual([false, true]);
});

test.each([
  ['prefix_rule(pattern=["git", "log"], decision="allow")', false],
  ['prefix_rule(pattern=["git", "push"], decision="forbidden")', true],
  ["prefix_rule(\n  decision = 'prompt', # why\n  pattern = ['git', ['show', 'log',],],\n)", false],
  ['prefix_rule(["/usr/bin/git"])', false],
  ['\uFEFFprefix_rule(\r\n  pattern=["git", "log"])\r\n', false],
  ['# prefix_rule(pattern=["git"])\nprefix_rule(pattern=["ls"], justification="not prefix_rule(x) #1")', true],
  ['prefix_rule(pattern=["/bin/bash", "-lc", "git log -1"])', false],
  ['prefix_rule(pattern=["/bin/bash", "-lc", "echo \\"a\\" > b"])', true],
  ['prefix_rule(pattern=["rtk"])\nprefix_rule(pattern=["ls"])', false],
  ['for name in ["ls"]:\n  prefix_rule(pattern=[name])', false],
  ['prefix_rule(pattern=["ls"] + more)', false],
])("with the rules %j, whether git log is rewritten: %s", (rules, expected) => {
  const box = sandbox();
  box.write(RULES, rules);
  expect(isRewritten(box, "git log -1")).toBe(expected);
});

test("a project's rules count, and so does Codex's own check for a forced rm", () => {
  const box = sandbox();
  box.write(".codex/rules/team.rules", 'prefix_rule(pattern=["git", "log"], decision="forbidden")');
  expect(isRewritten(box, "git log")).toBe(false);
  expect(outcomeIn(box, "codex", "rtk rm -rf gone")).toEqual({ runs: "rm -rf gone" });
});
