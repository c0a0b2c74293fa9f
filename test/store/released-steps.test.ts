import { describe, expect, test } from "vitest";
import { agentRuns, expectUndo, stateOf, stepsOf, toolEvent, undo } from "../support/backups.ts";
import { replayed } from "../support/released-steps.ts";

const listed = (box) => stepsOf(box).map(({ id, command }) => ({ id, command }));

describe("steps of version 1", () => {
  test.each([
    "shell",
    "outside-git",
    "write-tool",
    "named-save",
    "hard-links",
    "reset",
    "branch-and-stash",
    "commit",
    "merge-aborted",
    "git-folder",
    "moved",
    "no-reported-end",
  ])("keep their ids, list and restore: %s", (name) => {
    const { box, states, steps, ids } = replayed(name);
    expect(listed(box)).toEqual(steps);
    for (const [at, id] of ids.entries()) {
      expectUndo(box, id);
      expect(stateOf(box)).toEqual(states[ids.length - 1 - at]);
    }
  });

  test("restore what lay outside the project", () => {
    const { box, states, steps, ids } = replayed("outside-the-project");
    expect(listed(box)).toEqual(steps);
    expectUndo(box, "--to", ids.at(-1));
    expect([box.read("~/docs/thesis"), box.read("~/docs/profile")]).toEqual(["thesis\n", "mine\n"]);
    expect(stateOf(box)).toEqual(states[0]);
  });

  test("stay behind newer steps, and restore one file", () => {
    const { box, steps } = replayed("shell");
    agentRuns(box, "echo later > later");
    expect(listed(box).slice(1)).toEqual(steps);
    expectUndo(box, "--file", ".env");
    expect([box.read(".env"), box.read("a.txt"), box.read("later")]).toEqual(["KEY=1\n", "bad\n", "later\n"]);
  });

  test("do not overwrite newer work", () => {
    const { box, ids } = replayed("shell");
    box.write("a.txt", "newer\n");
    const edited = stateOf(box);
    expect(undo(box, ids[0])).toEqual({ status: 1, said: expect.stringContaining("a.txt") });
    expect(stateOf(box)).toEqual(edited);
  });

  test("name what they did not save, and restore the rest", () => {
    const { box } = replayed("not-saved");
    expect(undo(box)).toEqual({ status: 1, said: expect.stringContaining("app.db") });
    expect([box.exists("a.txt"), box.exists("app.db")]).toEqual([true, false]);
  });

  test("include an undo, which can be taken back", () => {
    const { box, states, steps, ids } = replayed("undo");
    expect(listed(box)).toEqual(steps);
    expectUndo(box, ids[0]);
    expect(stateOf(box)).toEqual(states[2]);
  });

  test("include an undo that was killed, which the next one finishes", () => {
    const { box, states, steps } = replayed("unfinished-undo");
    expect(listed(box)).toEqual(steps);
    expectUndo(box);
    expect(stateOf(box)).toEqual(states[0]);
  });

  test.each([false, true])("include a call that was still open (its end reported: %s)", (isReported) => {
    const { box, states, steps } = replayed("open-call");
    if (isReported) toolEvent(box, "PostToolUse", { tool_use_id: "call1", tool_input: { command: steps[0].command } });
    expect(listed(box)).toEqual(steps);
    expectUndo(box);
    expect([stateOf(box), box.read("~/thesis")]).toEqual([states[0], "thesis\n"]);
  });
});
