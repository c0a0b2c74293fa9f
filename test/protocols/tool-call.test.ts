import { describe, expect, test } from "vitest";
import { installerOf } from "../../init/installers.ts";
import { AGENTS } from "../../protocols/agents.ts";
import { withMessage } from "../../protocols/pre-tool-use.ts";
import { withCommand } from "../../protocols/tool-call.ts";
import { homeFolder } from "../../src/system/folders.ts";

const protocols = Object.fromEntries(
  await Promise.all([...AGENTS].map(async ([name, agent]) => [name, await agent.protocol()])),
);
const EVENTS = { gemini: ["BeforeTool", "AfterTool"], cursor: ["preToolUse", "postToolUse"] };

/** A call's start in the agent's format, or with a `response` its end. */
function callIn(agent, tool, input, { response = undefined, ...more } = {}) {
  const event = (EVENTS[agent] ?? ["PreToolUse", "PostToolUse"])[response ? 1 : 0];
  const payload = {
    copilot: { toolName: tool, toolArgs: input, toolResult: response },
    opencode: { input: { tool, args: input }, output: response ?? { args: input } },
  }[agent] ?? { hook_event_name: event, tool_name: tool, tool_input: input, tool_response: response };
  return protocols[agent].toolCall({ cwd: "/work", ...payload, ...more }, {});
}

describe.each([
  ["claude", "Read", "mcp__files__save", { server: "files", name: "save" }],
  ["gemini", "read_file", "mcp_files_save", { server: "files", name: "save" }],
  ["codex", "view_image", "mcp__files__save", { server: "files", name: "save" }],
  ["qwen", "read_file", "mcp__files__save", { server: "files", name: "save" }],
  ["copilot", "view", "files-save", { server: "files", name: "save" }],
  ["cursor", "Read", "MCP:save", { server: "", name: "save" }],
  ["devin", "read", "mcp__files__save", { server: "files", name: "save" }],
  ["opencode", "read", "files_save", undefined],
])("%s", (agent, reader, tool, mcp) => {
  const input = { path: "a.txt", text: "x" };

  test("any tool but a reader is a call, with one id at both ends", () => {
    const more = { mcp_context: { server_name: "files", tool_name: "save" } };
    const start = callIn(agent, tool, input, more);
    expect(start).toMatchObject({ kind: "other", input, paths: ["a.txt"], hasEnded: false });
    expect(start.mcp).toEqual(mcp);
    expect(callIn(agent, tool, input, { ...more, response: {} })).toMatchObject({ id: start.id, hasEnded: true });
    expect(callIn(agent, tool, { ...input, text: "y" }, more).id).not.toBe(start.id);
    expect(callIn(agent, reader, input)).toBeUndefined();
  });

  test("such a call can be stopped, and a question never passes for consent", () => {
    const { answerCall, capabilities } = protocols[agent];
    const [denial, question] = ["deny", "ask"].map((action) => answerCall({ action, reason: "why", rulings: [] }));
    expect(JSON.stringify(denial)).toMatch(/(deny|block).*why/);
    if (capabilities.canAsk) expect(JSON.stringify(question)).toMatch(/"ask".*why/);
    else expect(question).toEqual(denial);
  });
});

test.each([
  ["claude", "PreToolUse", ["Bash", "Monitor", "Edit", "ExitWorktree", "ReadAndDelete"], ["Read", "Agent", "Grep"]],
  ["gemini", "BeforeTool", ["run_shell_command", "replace", "mcp_a_read_file"], ["read_file", "glob"]],
  ["qwen", "PreToolUse", ["monitor", "notebook_edit", "exit_worktree"], ["read_file", "agent"]],
  ["copilot", "preToolUse", ["bash", "create", "files-view"], ["view", "grep"]],
  ["codex", "PreToolUse", ["Bash", "apply_patch", "mcp__a__b", "archive"], ["Edit", "Write"]],
])("%s's %s has one entry for each of %j, and none for %j", async (agent, event, hooked, spared) => {
  const [{ hooks }] = (await installerOf(agent)).files({ rtk: "rtk", env: {}, hookOnly: true });
  const entries = (tool) => hooks.wanted.filter(({ name, matcher }) => name === event && RegExp(matcher).test(tool));
  for (const tool of hooked) expect(entries(tool), tool).toHaveLength(1);
  expect(spared.flatMap(entries)).toEqual([]);
});

test("another tool's paths are the arguments that are named or shaped like one", () => {
  const input = {
    source: "old.txt",
    edits: [{ filePath: "deep/b.ts", text: "// note", other: "/* note */" }],
    paths: ["c", "~/d"],
    where: "../site",
    uri: "file:///srv/my%20notes",
    target: "https://example.invalid/a",
    content: "/one\n/two",
    query: "select 1",
  };
  expect(callIn("claude", "mcp__a__b", input).paths).toEqual([
    ...["old.txt", "deep/b.ts", "c", `${homeFolder()}/d`, "../site", "/srv/my notes"],
  ]);
});

test("leaving a worktree names it only if it is removed", () => {
  const cwd = "/work/.claude/worktrees/try/src";
  const removed = (action) => callIn("claude", "ExitWorktree", { action }, { cwd }).removes;
  expect([removed("remove"), removed("keep")]).toEqual([["/work/.claude/worktrees/try"], []]);
  const qwen = callIn("qwen", "exit_worktree", { action: "remove", name: "try" });
  expect(qwen.removes).toEqual(["/work/.qwen/worktrees/try"]);
});

test.each([
  ["claude", "Bash", { stdout: "", backgroundTaskId: "b1" }, { stdout: "backgroundTaskId" }],
  ["gemini", "run_shell_command", { llmContent: "Command moved to background (PID: 7)." }, { llmContent: "Output: a" }],
  ["qwen", "run_shell_command", { llmContent: 'Foreground command "x" promoted to background as 1.' }, {}],
  [
    "copilot",
    "bash",
    { textResultForLlm: "<command with shellId: 1 is still running after 30 seconds.>" },
    { textResultForLlm: "is still running\n<shellId: 1 completed with exit code 0>" },
  ],
  ["opencode", "bash", { metadata: { status: "running" } }, { metadata: { exit: 0 } }],
])("%s: a call's end tells whether it runs on", (agent, tool, running, ended) => {
  const runsOn = (response) => callIn(agent, tool, { command: "x" }, { response }).inBackground;
  expect([runsOn(running), runsOn(ended)]).toEqual([true, false]);
});

test.each([
  ["claude", "Monitor"],
  ["qwen", "monitor"],
])("%s's %s is a shell in the background, which the guard sees", (agent, tool) => {
  const input = { command: "npm test" };
  expect(callIn(agent, tool, input)).toMatchObject({ kind: "shell", inBackground: true });
  const event = protocols[agent].parse({ hook_event_name: "PreToolUse", tool_name: tool, tool_input: input }, {});
  expect(event).toMatchObject({ kind: "before-command", handsOff: "it runs in the background" });
});

test("Gemini's corrected path is known at the end, and a rewritten line keeps its id", () => {
  const start = callIn("gemini", "replace", { file_path: "@a.txt" });
  expect(start).toMatchObject({ paths: ["@a.txt", "a.txt"], mayWriteElsewhere: true });
  const response = { returnDisplay: { filePath: "/work/src/a.txt" } };
  const end = callIn("gemini", "replace", { file_path: "@a.txt" }, { response });
  expect(end).toMatchObject({ id: start.id, paths: ["/work/src/a.txt"] });
  expect(callIn("gemini", "replace", { file_path: "/work/a.txt" }).mayWriteElsewhere).toBe(false);

  const shell = (command, more) => callIn("gemini", "run_shell_command", { command }, more);
  expect(withCommand(shell("make"), "rtk make").id).toBe(shell("rtk make", { response: {} }).id);
  expect(withCommand(callIn("claude", "Bash", { command: "make" }, { tool_use_id: "t" }), "rtk make").id).toBe("t");
});

test("only the user's own words are a prompt", () => {
  const turn = (prompt) => protocols.claude.milestone({ hook_event_name: "UserPromptSubmit", prompt_id: "p", prompt });
  expect(turn("tidy up")).toMatchObject({ kind: "prompt", promptId: "p", text: "tidy up" });
  for (const text of ["", "<task-notification>\n<task-id>b1", "<system_notification>\nShell", "/rtk-undo --list"])
    expect(turn(text)).toBeUndefined();
  expect(turn("/rtk-undone")).toBeDefined();
});

test("a line for Gemini's user is shown as it is, and joins a replaced result", () => {
  const replaced = { json: { systemMessage: "box", hookSpecificOutput: {} }, file: { path: "p", text: "t" } };
  expect(withMessage(replaced, protocols.gemini.tellUser("`rm *`"))).toEqual({
    ...replaced,
    json: { systemMessage: "box\n`` `rm *` ``", hookSpecificOutput: {} },
  });
});
