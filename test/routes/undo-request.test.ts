import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

/** A project in which Claude has deleted these files, one in each call. */
function afterDeleting(...names) {
  const box = sandbox();
  const session = { session_id: "s1", cwd: box.cwd };
  for (const name of names) box.write(name, "work");
  for (const name of names) {
    const call = { ...session, tool_name: "Bash", tool_input: { command: `rm '${name}'` }, tool_use_id: name };
    box.hook("claude", { ...call, hook_event_name: "PreToolUse" });
    box.bash(call.tool_input.command);
    box.hook("claude", { ...call, hook_event_name: "PostToolUse" });
  }
  const type = (prompt, prompt_id = crypto.randomUUID(), more = {}) =>
    box.hook(
      "claude",
      { ...session, hook_event_name: "UserPromptSubmit", prompt_id, prompt, ...more },
      { cwd: box.home },
    );
  return { box, type };
}

test("/rtk-undo ends the turn with the result, and acts once though two hooks get it", () => {
  const { box, type } = afterDeleting("a", "b");
  expect(type("/rtk-undo", "p1")).toEqual({ continue: false, stopReason: expect.stringContaining("rm 'b'") });
  expect(type("/rtk-undo", "p1")).toBeUndefined();
  expect(["a", "b"].map(box.exists)).toEqual([false, true]);
});

test("after /clear, it says how to reach the earlier session's steps", () => {
  const { box, type } = afterDeleting("a");
  expect(type("/rtk-undo", "p1", { session_id: "cleared" }).stopReason).toContain("--all-sessions");
  expect(box.exists("a")).toBe(false);
  type("/rtk-undo --all-sessions", "p2", { session_id: "cleared" });
  expect(box.exists("a")).toBe(true);
});

test.each([`--file "my $notes *"`, "--file='my $notes *'"])("its arguments stay text: %s", (args) => {
  const { box, type } = afterDeleting("my $notes *", "b");
  type(`/rtk-undo ${args}`);
  expect(["my $notes *", "b"].map(box.exists)).toEqual([true, false]);
});

test("it refuses --purge, shows a usage error, and runs no other command", () => {
  const { box, type } = afterDeleting("a");
  expect(type("/rtk-undo '--purge'").stopReason).toContain("in a terminal");
  expect(type("/rtk-undo --lost").stopReason).toContain("unknown option");
  expect(type("/rtk-undo ; touch x $(touch y)").continue).toBe(false);
  expect(type("please /rtk-undo")).toBeUndefined();
  expect(["a", "x", "y"].map(box.exists)).toEqual([false, false, false]);
  expect(type("/rtk-undo --list").stopReason).toContain("rm 'a'");
});
