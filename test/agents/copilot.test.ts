import { expect, test } from "vitest";
import { testRealAgent } from "./support/conformance.ts";
import { driveCopilot } from "./support/copilot.ts";
import { failingProject } from "./support/project.ts";

// Copilot's rules name a program, or a git subcommand. With `rtk` allowed, only the hook keeps `rtk git push` out.
const args = [
  ...["npm:*", "rtk:*", "rm:*", "touch:*"].map((rule) => `--allow-tool=shell(${rule})`),
  "--deny-tool=shell(git push)",
  "--allow-tool=write",
];

testRealAgent("copilot", {
  project: failingProject,
  write: (path) => ({ $tool: "create", path, file_text: "new" }),
  drive: (box, steps, options) => driveCopilot(box, steps, { args, ...options }),
  baseline: ["ran", "denied", "ran", "denied", "ran"],
});

test("Claude's hook in a project does nothing when Copilot runs it", async () => {
  const box = failingProject();
  box.rtk(["init", "--claude", "--project"]);
  box.rtk(["init", "--agent", "copilot"]);
  const settings = JSON.parse(box.read(".claude/settings.json"));
  settings.hooks.PreToolUse[0].hooks.push({ type: "command", command: `cat > ${box.tmp}/seen` });
  box.write(".claude/settings.json", JSON.stringify(settings));
  box.write("~/.copilot/config.json", JSON.stringify({ trustedFolders: [box.cwd] }));
  const { calls } = await driveCopilot(box, ["npm test"]);
  expect(JSON.parse(box.read(`${box.tmp}/seen`)).tool_input.command).toBe("npm test");
  expect(calls[0].result.match(/rtk recall/g)).toHaveLength(1);
  expect(calls[0].result).toContain("exit code 1>");
});
