import { expect, test } from "vitest";
import { expectUndo, prepared, REPOSITORY, stateOf, stepsOf } from "../support/backups.ts";
import { SYSTEM_PATH } from "../support/sandbox.ts";
import { driveClaude } from "./support/claude.ts";
import { driveCodex } from "./support/codex.ts";
import { driveGemini, GEMINI_SETTINGS, writeGeminiSettings } from "./support/gemini.ts";
import { outcomeOf } from "./support/scripted-model.ts";

const SETUP =
  "mkdir notes; for name in notes/a f{1..9}; do echo $name > $name; done; git init -q; git add f9; echo x >> f9";
const ALLOWED = ["rm", "ls", "echo", "xargs", "find", "git checkout"];
const COMMANDS = [
  "rm f1",
  "mv f2 f3",
  "cp f4 f3",
  "ls absent || rm f4",
  "! rm f5",
  'rm "$PWD/f6"',
  "echo f7 | xargs rm",
  "rm $(echo f8)",
  "find notes -type f -delete",
  "git checkout -- f9",
];

function claude(box, steps, { allow = [], deny = [], install = true, route = "auto", env = {}, sandbox, ...options }) {
  const rules = (names) => names.map((name) => `Bash(${name}:*)`);
  box.write(
    "~/.claude/settings.json",
    JSON.stringify({ permissions: { allow: rules(allow), deny: rules(deny) }, sandbox }),
  );
  box.write("~/.config/rtk/config.toml", `route = "${route}"`);
  if (install) box.rtk(["init", "--claude"], { env });
  return driveClaude(box, steps, { env, ...options });
}

function gemini(box, steps, { allow = [], deny = [], install = true, env = {}, sandbox, ...options }) {
  const rule = (decision) => (name) =>
    `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "${name}"\ndecision = "${decision}"\npriority = 100\n`;
  writeGeminiSettings(box, sandbox && { security: { ...GEMINI_SETTINGS.security, toolSandboxing: true } });
  box.write("~/.gemini/policies/mine.toml", [...allow.map(rule("allow")), ...deny.map(rule("deny"))].join("\n"));
  if (install) box.rtk(["init", "--gemini"], { env });
  return driveGemini(box, steps, { env, ...options });
}

function codex(box, steps, { sandbox }) {
  box.rtk(["init", "--agent", "codex"]);
  return driveCodex(box, steps, { codeMode: true, sandbox: sandbox ? "workspace-write" : "danger-full-access" });
}

const WORK = `${REPOSITORY}; echo work >> a.txt; echo draft > notes.md; echo plan > plan.md; mkdir local; echo KEY=1 > local/key
echo 'echo gone > a.txt; rm notes.md local/key; touch ~/probe; exit 1' > tidy.sh`;
const PATCH = "*** Begin Patch\n*** Update File: plan.md\n@@\n-plan\n+gone\n*** End Patch";
const AGENTS = [
  {
    name: "Claude",
    drive: claude,
    on: { enabled: true, allowUnsandboxedCommands: false },
    write: (file_path) => [
      { $tool: "Read", file_path },
      { $tool: "Write", file_path, content: "gone\n" },
    ],
  },
  {
    name: "Gemini",
    drive: gemini,
    on: true,
    mode: "yolo",
    write: (file_path) => [{ $tool: "write_file", file_path, content: "gone\n" }],
  },
  { name: "Codex", drive: codex, on: true, write: () => [{ $tool: "apply_patch", patch: PATCH }] },
];

test.each(
  AGENTS.flatMap(({ on, ...agent }) => [
    { ...agent, state: "off" },
    { ...agent, sandbox: on, state: "on" },
  ]),
)(
  "the user takes back what a script and the write tool destroyed: $name, sandbox $state",
  async ({ drive, write, sandbox, mode }) => {
    // Outside the temporary folder, which the sandboxes leave writable or hide.
    const box = prepared(WORK, "/var/tmp");
    const steps = [...write(box.path("plan.md")), "sh tidy.sh", "ls", "git status", "echo later > later.txt"];
    await drive(box, steps, { sandbox, mode });
    expect([box.read("a.txt"), box.read("plan.md"), box.exists("~/probe")]).toEqual(["gone\n", "gone\n", !sandbox]);
    const listed = stepsOf(box);
    expect(listed.map(({ summary, doubt }) => [summary, doubt])).toEqual([
      ["created 1 file (later.txt)", null],
      [expect.stringContaining("deleted 2 files (local/key, notes.md); changed 1 file (a.txt)"), null],
      ["changed 1 file (plan.md)", null],
    ]);
    expect([...new Set(listed.map(({ prompt }) => prompt))]).toEqual([expect.any(String)]);
    expectUndo(box);
    expectUndo(box, "--file", "plan.md");
    const files = ["a.txt", "notes.md", "local/key", "plan.md", "later.txt"];
    expect(files.map(box.read)).toEqual(["one\nwork\n", "draft\n", "KEY=1\n", "plan\n", "later\n"]);
  },
);

const SESSIONS = [
  { name: "Claude", drive: claude },
  { name: "Claude on the rewrite route", drive: claude, route: "rewrite" },
  { name: "Gemini", drive: gemini },
];

test.each([
  { name: "Claude in zsh", drive: claude, env: { SHELL: "/bin/zsh" } },
  { name: "Gemini", drive: gemini },
  { name: "Claude's sandbox", drive: claude, sandbox: { enabled: true, allowUnsandboxedCommands: false } },
])("the model deletes files and rtk undo brings them back: $name", async ({ drive, name, ...options }) => {
  const box = prepared(SETUP);
  const before = stateOf(box).files;
  const steps = ["rm -r notes", "ls notes", "rtk undo", "find . -name 'f*' -maxdepth 1 -delete", "ls f1", "rtk undo"];
  const { calls } = await drive(box, steps, { allow: [...ALLOWED, "rtk undo"], ...options });
  for (const gone of [calls[1], calls[4]]) expect(gone.result).toContain("No such file");
  expect(stateOf(box).files).toEqual(expect.arrayContaining(before));
});

test.each(SESSIONS)("a deny rule on rm still holds: $name", async ({ drive, name, ...options }) => {
  const box = prepared(SETUP);
  const before = stateOf(box);
  const steps = ["rm f1", "ls absent || rm f2", "rm $(echo f3)", "rtk rm f4", "rtk save -- rm f5 && rm f5"];
  const { calls } = await drive(box, steps, { allow: ["ls", "echo"], deny: ["rm"], ...options });
  expect(calls.map(outcomeOf)).toEqual(steps.map(() => "denied"));
  expect(stateOf(box)).toEqual(before);
});

/** Neither the route nor rtk's place on the PATH matters there. */
const withoutRtk = {};

test.each([
  ...SESSIONS,
  { name: "Claude accepting edits", drive: claude, route: "rewrite", mode: "acceptEdits", allow: ["ls"] },
  { name: "Claude, rtk off the PATH", drive: claude, route: "rewrite", env: { PATH: SYSTEM_PATH } },
  { name: "Gemini, rtk off the PATH", drive: gemini, env: { PATH: SYSTEM_PATH } },
])("backups change no permission's outcome: $name", async ({ drive, name, ...options }) => {
  const commands = drive === gemini ? [...COMMANDS, "set -e; rm f3"] : COMMANDS;
  const session = async (install) => {
    const box = prepared(SETUP);
    const { calls } = await drive(box, commands, { allow: [...ALLOWED, "set"], ...options, install });
    return { outcomes: calls.map(outcomeOf), steps: stepsOf(box).length };
  };
  const key = `${drive.name} ${options.mode}`;
  withoutRtk[key] ??= await session(false);
  const [{ outcomes }, withRtk] = [withoutRtk[key], await session(true)];
  expect(new Set(outcomes).size).toBe(2);
  expect(withRtk).toEqual({ outcomes, steps: outcomes.filter((outcome) => outcome !== "denied").length });
});
