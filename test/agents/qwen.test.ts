import { describe, expect, test } from "vitest";
import { testRealAgent } from "./support/conformance.ts";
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
