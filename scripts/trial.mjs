import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** Throws unless `binary` answers a hook, runs a program, and takes back a deletion, all in a throw-away home. */
export function tryBinary(binary) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "rtk-trial-")));
  const cwd = path.join(home, "project");
  const { PATH, SystemRoot } = process.env;
  const env = { HOME: home, TMPDIR: home, PATH, SystemRoot };
  const run = (args, input = "") => spawnSync(binary, args, { cwd, env, input, encoding: "utf8", timeout: 30_000 });
  const hook = (hook_event_name, command) => {
    const call = { session_id: "trial", tool_use_id: command, cwd, tool_name: "Bash", tool_input: { command } };
    return run(["hook", "claude"], JSON.stringify({ hook_event_name, ...call })).stdout ?? "";
  };
  try {
    const notes = path.join(cwd, "notes");
    fs.mkdirSync(cwd);
    fs.writeFileSync(notes, "work");
    assert.match(hook("PreToolUse", "git status"), /rtk.* git status/, "its hook gave no answer");

    const { status, stdout } = run(["run", "--", process.execPath, "-e", "console.log('hi'); process.exitCode = 3"]);
    assert.deepEqual([status, stdout], [3, "hi\n"], "it did not run a program faithfully");

    hook("PreToolUse", "rm notes");
    fs.rmSync(notes);
    hook("PostToolUse", "rm notes");
    run(["undo"]);
    assert.ok(fs.existsSync(notes) && fs.readFileSync(notes, "utf8") === "work", "its undo did not restore a file");
  } finally {
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  }
}
