import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { driveClaude } from "./support/claude.ts";
import { DENY_AND_WARN } from "./support/conformance.ts";
import { driveGemini, writeGeminiSettings } from "./support/gemini.ts";
import { failingProject } from "./support/project.ts";
import { driveQwen, QWEN_RUNS, writeQwenSettings } from "./support/qwen.ts";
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

const ASK = '[[guard.rules]]\nid = "deploy"\naction = "ask"\nmatch = ["deploy"]\nmessage = "It goes live."\n';

test.each(["default", "acceptEdits", "plan", "auto", "bypassPermissions", "dontAsk"])(
  "Claude in %s mode: a question outranks an allow rule, and no deny rule",
  async (mode) => {
    const box = sandbox();
    box.write("~/.config/rtk/config.toml", ASK);
    box.tool("deploy", "echo deployed");
    const permissions = { allow: ["Bash(deploy test:*)"], deny: ["Bash(deploy live:*)"] };
    box.write("~/.claude/settings.json", JSON.stringify({ permissions }));
    box.rtk(["init", "--claude"]);
    // Without IS_SANDBOX, root may not bypass permissions.
    const options = { mode, args: ["--disallowedTools=Bash(deploy flag:*)"], env: { IS_SANDBOX: "1" } };
    const { calls } = await driveClaude(box, ["deploy test", "deploy live", "rtk deploy flag"], options);

    expect(calls.map(outcomeOf)).toEqual([mode === "dontAsk" ? "denied" : "asked", "denied", "denied"]);
    expect(calls[0].promptReason ?? calls[0].result).toContain("rtk (user.deploy): It goes live.");
  },
);

test("Claude: rules see a variable that the user's own start hook exports", async () => {
  const box = sandbox();
  box.write("~/.config/rtk/config.toml", ASK.replace('["deploy"]', '["deploy", "live"]').replace('"ask"', '"deny"'));
  box.tool("deploy", "echo deployed");
  const hooks = [{ type: "command", command: 'echo "export STAGE=live" >> "$CLAUDE_ENV_FILE"' }];
  box.write("~/.claude/settings.json", JSON.stringify({ hooks: { SessionStart: [{ hooks }] } }));
  box.rtk(["init", "--claude"]);
  const { calls } = await driveClaude(box, ["deploy $STAGE"]);
  expect(calls[0].result).toContain("rtk denied this command (user.deploy)");
});

test.runIf(QWEN_RUNS)("Qwen in yolo mode: a question outranks an allow rule, and no deny rule", async () => {
  const box = sandbox();
  box.write("~/.config/rtk/config.toml", ASK);
  box.tool("deploy", "echo deployed");
  writeQwenSettings(box, { permissions: { allow: ["Bash(deploy test *)"], deny: ["Bash(deploy live *)"] } });
  box.rtk(["init", "--agent", "qwen"]);
  const { calls } = await driveQwen(box, ["deploy test now", "deploy live now"], { mode: "yolo" });
  expect(calls.map(({ prompted, result }) => [Boolean(prompted), result.includes("deployed")])).toEqual([
    [true, true],
    [false, false],
  ]);
});

test.each([
  { agent: "claude", drive: driveClaude, mode: "dontAsk" },
  { agent: "gemini", drive: driveGemini, mode: "yolo" },
])(
  "$agent: a package script is stopped by default, allowed by the user, and then runs once",
  async ({ agent, drive, mode }) => {
    const box = sandbox();
    // It only has the name of the real program.
    box.tool("prisma", "echo ran >> runs.txt");
    box.write("package.json", JSON.stringify({ scripts: { fresh: "prisma migrate reset --force" } }));
    box.write("~/.claude/settings.json", JSON.stringify({ permissions: { allow: ["Bash"] } }));
    writeGeminiSettings(box);
    box.rtk(["init", `--${agent}`]);

    const { calls } = await drive(box, ["npm run fresh"], { mode });
    const [, code] = /package\.json:1: This resets.*rtk allow (\w{6})/s.exec(calls[0].result);
    expect(box.exists("runs.txt")).toBe(false);

    expect(box.rtk(["allow", code]).status).toBe(0);
    const later = await drive(box, ["npm run fresh", `rtk allow ${code}`, "npm run fresh"], { mode });
    expect(later.calls[1].result).toContain("guard.self-allow");
    expect(later.calls[2].result).toContain(`rtk allow ${code}`);
    expect(box.read("runs.txt")).toBe("ran\n");
  },
);
