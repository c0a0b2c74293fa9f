import { expect, test } from "vitest";
import { driveClaude } from "./support/claude.ts";
import { DENY_AND_WARN } from "./support/conformance.ts";
import { driveGemini, writeGeminiSettings } from "./support/gemini.ts";
import { failingProject } from "./support/project.ts";
import { outcomeOf } from "./support/scripted-model.ts";

const RULES = `${DENY_AND_WARN}
[[guard.rules]]
id = "tags"
action = "warn"
match = ["git", ["tag", "push"]]
message = "Releases are made by CI."

[[guard.rules]]
id = "short"
action = "rewrite"
match = ["git", ["whatchanged", "gc"]]
replace = ["git", "log", "--format=subject:%s"]
message = "That command is retired."
`;
const PRINT_PROJECT = 'echo "project=[$CLAUDE_PROJECT_DIR$GEMINI_PROJECT_DIR]"';
const STEPS = ["touch made.txt", "git tag v1", "git push", "npm test", "git gc", "git whatchanged", PRINT_PROJECT];
const DENIED = ["git push", "git gc"];

function project(agent) {
  const box = failingProject();
  box.write("~/.config/rtk/config.toml", RULES);
  const permissions = { allow: ["Bash(npm test:*)"], deny: DENIED.map((prefix) => `Bash(${prefix}:*)`) };
  box.write("~/.claude/settings.json", JSON.stringify({ permissions }));
  writeGeminiSettings(box);
  box.write(
    "~/.gemini/policies/mine.toml",
    `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = ${JSON.stringify(DENIED)}\ndecision = "deny"\npriority = 100\n`,
  );
  expect(box.rtk(["init", `--${agent}`]).status).toBe(0);
  return box;
}

test.each([
  { agent: "claude", drive: driveClaude, mode: "default", tag: "asked" },
  { agent: "gemini", drive: driveGemini, mode: "yolo", tag: "ran" },
])("$agent: denials and warnings reach the model, and permissions hold", async ({ agent, drive, mode, tag }) => {
  const box = project(agent);
  const { calls, requests } = await drive(box, STEPS, { mode });

  expect(calls[0].result).toContain("rtk denied this command (user.no-touch). Use the editor to make files.");
  expect(box.exists("made.txt")).toBe(false);
  expect(calls.slice(0, 5).map(outcomeOf)).toEqual(["denied", tag, "denied", "ran", "denied"]);
  expect(box.bash("git tag").stdout).toBe("v1\n");
  expect(JSON.stringify(requests)).toContain("rtk (user.tags): Releases are made by CI.");
  // Also when the output is compacted.
  expect(calls[3].result).toContain("rtk recall");
  expect(JSON.stringify(requests)).toContain("rtk (user.slow): Prefer a single test file.");
  expect(calls[5].result).toContain("subject:start");
  // The guard counts on this: the hook has these variables, and the shell does not.
  expect(calls[6].result).toContain("project=[]");
});
