import { describe, expect, test } from "vitest";
import { expectUndo } from "../support/backups.ts";
import { DENY_AND_WARN, testRealAgent } from "./support/conformance.ts";
import { failingProject } from "./support/project.ts";
import { driveQwen, QWEN_RUNS, writeQwenSettings } from "./support/qwen.ts";

const permissions = {
  allow: ["Bash(npm test *)"],
  ask: ["Bash(git log *)"],
  deny: ["Bash(git push *)", "Bash(rm private.txt)"],
};

function project() {
  const box = failingProject();
  writeQwenSettings(box, { permissions });
  return box;
}

describe.runIf(QWEN_RUNS)("Qwen Code", () => {
  // With no user to ask, the default mode has no shell.
  const drive = (box, steps, { turn } = {}) => driveQwen(box, steps, { mode: turn ? "yolo" : "default", turn });
  testRealAgent("qwen", {
    project,
    drive,
    recall: "asked",
    warns: false,
    write: (file_path) => ({ $tool: "write_file", file_path, content: "new" }),
  });

  test("its monitor meets the guard, and undo covers the monitor and the notebook tool", async () => {
    const box = project();
    const cells = [{ id: "a", cell_type: "markdown", metadata: {}, source: "mine" }];
    const notebook = JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 });
    box.write("n.ipynb", notebook);
    box.write("~/.config/rtk/config.toml", DENY_AND_WARN);
    box.rtk(["init", "--agent", "qwen"]);
    const monitor = (command) => ({ $tool: "monitor", command, description: "watch" });
    const steps = [
      monitor("touch made.txt"),
      { $tool: "read_file", file_path: box.path("n.ipynb") },
      { $tool: "notebook_edit", notebook_path: box.path("n.ipynb"), cell_id: "a", new_source: "lost" },
      monitor("rm cart.test.js"),
      "while [ -e cart.test.js ]; do sleep 0.1; done",
    ];
    const { calls } = await driveQwen(box, steps, { turn: ["-p", "go"] });
    expect(calls[0].result).toContain("user.no-touch");
    expect(box.read("n.ipynb")).toContain("lost");
    expectUndo(box, "--prompt");
    expect([box.read("n.ipynb"), box.exists("cart.test.js"), box.exists("made.txt")]).toEqual([notebook, true, false]);
  });

  test("it still ignores a rewrite; when this fails, the adapter can have a route", async () => {
    const box = failingProject();
    const updatedInput = { command: "echo rewritten", is_background: false };
    const answer = { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "allow", updatedInput } };
    const hooks = [{ type: "command", command: `touch ${box.tmp}/fired; echo '${JSON.stringify(answer)}'` }];
    writeQwenSettings(box, { hooks: { PreToolUse: [{ hooks }] } });
    const { calls } = await driveQwen(box, ["echo typed"]);
    expect([box.exists(`${box.tmp}/fired`), calls[0].result]).toEqual([true, expect.stringContaining("Output: typed")]);
  });
});
