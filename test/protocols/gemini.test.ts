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
    const shown = `$ cd api && make  (exit 2)\n${compacted}`.replace(/.+/g, "` $& `");
    expect([name, systemMessage]).toEqual(["read_file", shown]);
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

  test("shows the start and the end of a long result, each line as a code span", () => {
    const steps = Array.from({ length: 30 }, (_, index) => `step ${(index * 7919).toString(36)}`).join("\n");
    const output = `${steps}\n${NOISY_OUTPUT}a \`b\` *c*\n${"word ".repeat(100)}`;
    const lines = after(sandbox(), "make", output).systemMessage.split("\n");
    expect(lines).toHaveLength(12);
    expect(lines).toContain("`` a `b` *c* ``");
    expect(Math.max(...lines.map((line) => line.length))).toBeLessThan(120);
  });

  test("a small saving is not worth the user's view of the command", () => {
    const box = sandbox();
    const unknown = Array.from({ length: 1500 }, (_, index) => `step ${(index * 7919).toString(36)}`).join("\n");
    expect(after(box, "make", "the same line again\n".repeat(25))).toBeUndefined();
    expect(after(box, "make", NOISY_OUTPUT + unknown)).toBeUndefined();
  });

  test.each([
    ["~/.gemini/settings.json", "AfterTool", "run_shell_command", false],
    [".gemini/settings.json", "AfterTool", "*", false],
    ["~/.gemini/extensions/x/hooks/hooks.json", "AfterTool", undefined, false],
    ["~/.gemini/settings.json", "BeforeTool", "read_.*", false],
    ["~/.gemini/settings.json", "BeforeTool", "run_shell_command", true],
    ["~/.gemini/settings.json", "AfterTool", "write_file", true],
  ])("beside another hook in %s, on %s of %s, it replaces: %s", (file, event, matcher, replaces) => {
    const box = sandbox();
    box.write(file, JSON.stringify({ hooks: { [event]: [{ matcher, hooks: [{ command: "./mine.sh" }] }] } }));
    expect(after(box, "make") !== undefined).toBe(replaces);
  });

  test.each([
    ["tools:\n  - run_shell_command\nmodel: read_file", false],
    ["tools: [run_shell_command] # no read_file", false],
    ["tools:\r\n- run_shell_command\r\n- 'read_file'", true],
    ["model: inherit", true],
  ])("once a subagent with %j may be running, it replaces: %s", (frontMatter, replaces) => {
    const box = sandbox();
    box.write(".gemini/agents/runner.md", `---\nname: runner\n${frontMatter}\n---\nUse read_file.\n`);
    expect(after(box, "make")).toBeDefined();
    const { transcript_path, session_id } = recorded(box, "gemini.AfterTool");
    box.write(`${transcript_path}/../${session_id}/subagent.jsonl`, "");
    expect(after(box, "make") !== undefined).toBe(replaces);
  });

  test.each(["AfterTool-background", "AfterTool-pty", "AfterTool-failure"])("has nothing to say to %s", (name) => {
    const box = sandbox();
    expect(box.hook("gemini", recorded(box, `gemini.${name}`))).toBeUndefined();
  });
});
