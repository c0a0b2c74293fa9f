import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { NOISY_OUTPUT, recorded } from "../support/hooks.ts";
import { sandbox } from "../support/sandbox.ts";

const before = (box, command, more = {}) =>
  box.hook("gemini", recorded(box, "gemini.BeforeTool", { tool_input: { command, ...more } }));
const policy = (fields) => `[[rule]]\npriority = 1\n${fields}\n`;

test("the smallest payload is rewritten", () => {
  const payload = {
    hook_event_name: "BeforeTool",
    tool_name: "run_shell_command",
    tool_input: { command: "git status" },
  };
  const input = { command: "rtk git status" };
  expect(sandbox().hook("gemini", payload)).toEqual({
    decision: "allow",
    hookSpecificOutput: { tool_input: input },
    updated_input: input,
  });
});

test("a rewrite keeps dir_path, and a background call is left alone", () => {
  const box = sandbox();
  expect(before(box, "make", { dir_path: "sub" }).hookSpecificOutput.tool_input).toEqual({
    command: "rtk make",
    dir_path: "sub",
  });
  expect(before(box, "make", { is_background: true })).toBeUndefined();
});

test.each([
  [
    "~/.gemini/policies/a.toml",
    policy('toolName = "run_shell_command"\ncommandPrefix = ["git push"]\ndecision = "deny"'),
  ],
  [
    ".gemini/policies/a.toml",
    policy('toolName = "run_shell_command"\ncommandRegex = "git (push|pull)"\ndecision = "ask_user"'),
  ],
  ["~/.gemini/settings.json", '{ // mine\n"tools": {"allowed": ["run_shell_command(git push)"]}}'],
])("a rule in %s keeps its command as typed", (file, text) => {
  const box = sandbox();
  box.write(file, text);
  expect(before(box, "git push")).toBeUndefined();
  expect(before(box, "git status").updated_input.command).toBe("rtk git status");
});

test("a session that has checked in is not rewritten, unless the config says so", () => {
  const box = sandbox();
  box.hook("gemini", recorded(box, "gemini.SessionStart"));
  expect(before(box, "git status")).toBeUndefined();
  expect(box.hook("gemini", recorded(box, "gemini.BeforeTool", { session_id: "other" })).decision).toBe("allow");
  box.write("~/.config/rtk/config.toml", 'route = "rewrite"');
  expect(before(box, "git status").decision).toBe("allow");
});

describe("the after route", () => {
  const wrap = (output) =>
    `<untrusted_context>\nOutput: ${output}\nExit Code: 2\nProcess Group PGID: 7\n</untrusted_context>`;
  const after = (box, command, output = NOISY_OUTPUT.trim(), changes = {}) =>
    box.hook(
      "gemini",
      recorded(box, "gemini.AfterTool", {
        tool_input: { command },
        tool_response: { llmContent: wrap(output) },
        ...changes,
      }),
    );

  test("keeps the wrapper and the exit code, and shows the user the command", () => {
    const box = sandbox();
    const { systemMessage, hookSpecificOutput } = after(box, "cd api && make");
    const { name, args } = hookSpecificOutput.tailToolCallRequest;
    const id = /rtk recall (\w+)/.exec(systemMessage)[1];
    const compacted = `the same line again\n[the line above, 100 times in all]\n[99 lines left out] rtk recall ${id}`;
    expect([name, systemMessage]).toEqual(["read_file", `$ cd api && make\n${compacted}`]);
    expect(args.file_path.startsWith(`${box.home}/.gemini/tmp/proj/`)).toBe(true);
    expect(box.read(args.file_path)).toBe(wrap(compacted));
    expect(fs.statSync(args.file_path).mode & 0o077).toBe(0);
    expect(box.rtk(["recall", id]).stdout).toBe(NOISY_OUTPUT.trim());
  });

  test.each(["cat notes.txt", "make && cat notes.txt", "rtk make", "RTK_DISABLED=1 make", "unknown-viewer f"])(
    "leaves %j alone",
    (command) => {
      expect(after(sandbox(), command)).toBeUndefined();
    },
  );

  test("stands down where read_file would fail or cut", () => {
    const box = sandbox();
    const numbered = Array.from({ length: 2100 }, (_, index) => `n${index}`).join("\n");
    expect(after(box, "make", NOISY_OUTPUT + numbered)).toBeUndefined();
    expect(after(box, "make", NOISY_OUTPUT + "x".repeat(2100))).toBeUndefined();
    expect(after(box, "make", NOISY_OUTPUT, { transcript_path: "" })).toBeUndefined();
    box.write("~/.gemini/policies/a.toml", policy('toolName = "read_file"\ndecision = "ask_user"'));
    expect(after(box, "make")).toBeUndefined();
  });

  test.each(["AfterTool-background", "AfterTool-pty", "AfterTool-failure"])("has nothing to say to %s", (name) => {
    const box = sandbox();
    expect(box.hook("gemini", recorded(box, `gemini.${name}`))).toBeUndefined();
  });
});
