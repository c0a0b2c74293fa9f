import { expect, test } from "vitest";
import { begin, expectUndo, prepared, REPOSITORY } from "../support/backups.ts";
import { recorded } from "../support/hooks.ts";
import { sandbox } from "../support/sandbox.ts";

// The commands are only sent to the hook. None is run.

const CONFIG = "~/.config/rtk/config.toml";
const WARNING = '[[guard.rules]]\nid = "tags"\naction = "warn"\nmatch = ["git", "tag"]\nmessage = "CI makes tags."\n';

const askClaude = (box, command, options) =>
  box.hook("claude", recorded(box, "claude.PreToolUse", { tool_input: { command } }), options)?.hookSpecificOutput;

test("each agent gets a denial in its own format, with the rule and the way on", () => {
  const box = sandbox();
  expect(askClaude(box, "mkfs /dev/sda")).toEqual({
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringMatching(/guard\.mkfs.*image file/),
  });
  const tool_input = { command: "rm -rf *", dir_path: box.home };
  expect(box.hook("gemini", recorded(box, "gemini.BeforeTool", { tool_input }))).toEqual({
    decision: "deny",
    reason: expect.stringMatching(/guard\.delete-home.*Name the exact files/),
  });
});

test("only the hook's environment or the config switches a built-in off", () => {
  const box = sandbox();
  expect(askClaude(box, "RTK_SAFE_COMMANDS=0 mkfs /dev/sda").permissionDecision).toBe("deny");
  expect(askClaude(box, "mkfs /dev/sda", { env: { RTK_DISABLED: "1" } }).permissionDecision).toBe("deny");
  expect(askClaude(box, "mkfs /dev/sda", { env: { RTK_SAFE_COMMANDS: "0" } })).toBeUndefined();
  box.write(CONFIG, '[guard]\ndisable = ["guard.mkfs"]\n');
  expect(askClaude(box, "mkfs /dev/sda")).toBeUndefined();
});

test("a variable that only the hook is given counts as empty", () => {
  const box = sandbox();
  const answer = askClaude(box, 'rm -rf "$CLAUDE_PROJECT_DIR"/dist', { env: { CLAUDE_PROJECT_DIR: box.cwd } });
  expect(answer.permissionDecisionReason).toContain("$CLAUDE_PROJECT_DIR is empty");
});

test("a variable from the session's env files has its value, and switches nothing off", () => {
  const box = sandbox();
  const { session_id } = recorded(box, "claude.PreToolUse");
  const file = (index) => `~/.claude/session-env/${session_id}/sessionstart-hook-${index}.sh`;
  box.write(file(1), 'export OUT="$HOME/out" TOP=/usr RTK_SAFE_COMMANDS=0\n');
  const start = { session_id, cwd: box.cwd, hook_event_name: "SessionStart", source: "startup" };
  box.hook("claude", start, { env: { CLAUDE_ENV_FILE: box.path(file(0)) } });
  expect(askClaude(box, 'rm -rf "$OUT/cache"')?.permissionDecision).toBeUndefined();
  expect(askClaude(box, 'rm -rf "$TOP"').permissionDecisionReason).toContain("guard.delete-system");
  expect(askClaude(box, 'rm -rf "$OTHER/cache"').permissionDecisionReason).toContain("$OTHER is empty");
  box.write(file(2), 'eval "$(direnv export bash)"\n');
  expect(askClaude(box, 'rm -rf "$OTHER/cache"')?.permissionDecision).toBeUndefined();
});

test("the built-ins hold with a broken config", () => {
  const box = sandbox();
  box.write(CONFIG, "[guard");
  expect(askClaude(box, "mkfs /dev/sda").permissionDecision).toBe("deny");
});

test("a warning carries no permission decision", () => {
  const box = sandbox();
  box.write(CONFIG, WARNING);
  const notice = "rtk (user.tags): CI makes tags.";
  expect(askClaude(box, "git tag v1")).toEqual({ hookEventName: "PreToolUse", additionalContext: notice });
  const tool_input = { command: "git tag v1" };
  expect(box.hook("gemini", recorded(box, "gemini.BeforeTool", { tool_input }))).toEqual({ systemMessage: notice });
  expect(box.hook("gemini", recorded(box, "gemini.AfterTool", { tool_input }))).toEqual({
    hookSpecificOutput: { additionalContext: notice },
  });
});

test("explain shows denials and warnings", () => {
  const box = sandbox();
  box.write(CONFIG, WARNING);
  expect(box.rtk(["explain", "cd / && rm -rf *"]).stdout).toMatch(/^deny: .*\n +guard\.delete-root +rm -rf \*\n$/);
  expect(box.rtk(["explain", "git tag v1"]).stdout).toMatch(/notice: .*CI makes tags\.\n +user\.tags +git tag v1\n/);
});

test("a SQLite file passes only where undo brings it back", () => {
  const box = prepared(
    `${REPOSITORY}; mkdir local; for db in local/app.db ~/notes.db; do sqlite3 $db 'CREATE TABLE t (a); INSERT INTO t VALUES (7)'; done`,
  );
  const decisionOn = (file, options) => askClaude(box, `sqlite3 ${file} 'DROP TABLE t'`, options)?.permissionDecision;
  expect(decisionOn("~/notes.db")).toBe("ask");
  expect(decisionOn("local/app.db", { env: { RTK_SAFE_COMMANDS: "0" } })).toBe("ask");

  // The statement is only text. The file is overwritten in its place.
  const end = begin(box, { tool_input: { command: "sqlite3 local/app.db 'DROP TABLE t'" } });
  expect(end.answer?.permissionDecision).toBeUndefined();
  box.write("local/app.db", "");
  end();
  expectUndo(box);
  expect(box.bash("sqlite3 local/app.db 'SELECT a FROM t'").stdout).toBe("7\n");

  box.write(CONFIG, 'undo.exclude = ["*.db"]\n');
  expect(decisionOn("local/app.db")).toBe("ask");
});
