import fs from "node:fs";
import { expect, test } from "vitest";
import { claudeRuns, recorded } from "../support/hooks.ts";
import { RTK, SYSTEM_PATH, sandbox } from "../support/sandbox.ts";

test("a rewrite echoes every field and approves nothing", () => {
  const box = sandbox();
  const tool_input = { command: "git status", description: "Status", timeout: 5000, future: [1] };
  expect(box.hook("claude", recorded(box, "claude.PreToolUse", { tool_input }))).toEqual({
    hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: { ...tool_input, command: "rtk git status" } },
  });
});

test.each([
  { permission_mode: "plan" },
  { permission_mode: "dontAsk" },
  { permission_mode: "auto" },
  { tool_name: "Read" },
  { hook_event_name: "PostToolUse" },
  { tool_input: { command: "git status", run_in_background: true } },
  { tool_input: { command: 7 } },
  { cwd: "/work/.claude/worktrees/errand" },
  { tool_input: { command: "cd .claude/worktrees/errand && git status" } },
])("says nothing for %j", (changes) => {
  const box = sandbox();
  expect(box.hook("claude", recorded(box, "claude.PreToolUse", changes))).toBeUndefined();
});

test.each(["", "{", "null", "[]", "\xff\0", `"${"a".repeat(33 << 20)}"`].map((input) => [input.slice(0, 8), input]))(
  "bad input %j ends with 0 and no output",
  (_, input) => {
    for (const agent of ["claude", "gemini"]) {
      expect(sandbox().rtk(["hook", agent], { input })).toMatchObject({ status: 0, stdout: "", stderr: "" });
    }
  },
);

test.each([{ RTK_HOOK_ENABLED: "0" }, { RTK_DISABLED: "1" }])("%j turns the rewrite off", (env) => {
  expect(claudeRuns(sandbox(env), "git status")).toBe("git status");
});

test("a broken config means that the command runs as typed", () => {
  const box = sandbox();
  box.write("~/.config/rtk/config.toml", "route = [");
  expect(claudeRuns(box, "git status")).toBe("git status");
  expect(box.rtk(["echo", "hi"])).toMatchObject({ status: 0, stdout: "hi\n", stderr: "" });
});

test.each([
  ["~/.claude/settings.json", { deny: ["Bash(git push:*)"] }, "git push origin"],
  [".claude/settings.json", { ask: ["Bash(git push *)"] }, "git status && git push"],
  ["../.claude/settings.local.json", { allow: ["Bash(git * main)"] }, "git push origin main"],
  [".claude/settings.json", { deny: ["Read(./secrets/**)"] }, "ls -l secrets"],
])("a rule in %s keeps its command as typed", (file, permissions, command) => {
  const box = sandbox();
  box.write(file, `\uFEFF${JSON.stringify({ permissions })}`);
  expect(claudeRuns(box, command)).toBe(command);
  expect(claudeRuns(box, "npm test")).toBe("rtk npm test");
});

test("settings that rtk cannot read may hold any rule", () => {
  const box = sandbox();
  box.write("~/.claude/settings.json", "{ oops");
  expect(claudeRuns(box, "git status")).toBe("git status");
});

test("the user's functions and aliases keep their names, unless an alias only adds colour", () => {
  const box = sandbox();
  box.write("~/.bashrc", "alias ls='ls --color=auto'\nalias pytest='pytest -x'\n");
  box.write(
    "~/.claude/shell-snapshots/snapshot-bash-1.sh",
    "eval $'make () \\n{ \\n    remake\\n}' > /dev/null 2>&1\n",
  );
  expect(claudeRuns(box, "ls -l; pytest; make")).toBe("rtk ls -l; pytest; make");
});

test("the inserted rtk resolves when it is not on the PATH, or another rtk is", () => {
  const box = sandbox();
  expect(claudeRuns(box, "make", {}, { env: { PATH: SYSTEM_PATH } })).toBe(`${RTK} make`);
  box.tool("rtk", "exit 1");
  expect(claudeRuns(box, "make")).toBe(`${RTK} make`);
  fs.rmSync(`${box.bin}/rtk`);
  fs.symlinkSync(RTK, `${box.bin}/rtk`);
  expect(claudeRuns(box, "make")).toBe("rtk make");
});

test("explain shows the decision and its rule", () => {
  const box = sandbox();
  expect(box.rtk(["explain", "git status > f; git status"]).stdout).toMatch(
    /^rewrite: git status > f; rtk git status\n +skip\.not-for-the-model +git status > f\n +git\.status +git status\n$/,
  );
  box.write(".claude/settings.json", '{"permissions":{"deny":["Bash(git push:*)"]}}');
  expect(box.rtk(["explain", "git push"]).stdout).toContain("pass: the deny rule Bash(git push:*) may match");
});
