import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const SETTINGS = JSON.stringify({ permissions: { allow: ["Bash(rtk recall:*)"] } });
const CONFIG = `exclude_commands = ["curl"]
outputs.max_age_days = 3
filters.a.match_command = "^a"
guard.rules = [{ id = "a", action = "warn", match = ["a"], message = "a" }]`;

/**
 * Runs what runs around every command, with `folder` as the home, and gives the files in which the recording binary
 * noted its functions. The most frequent run comes first.
 */
export function train(binary, folder) {
  fs.mkdirSync(path.join(folder, ".claude"));
  fs.writeFileSync(path.join(folder, ".claude/settings.json"), SETTINGS);
  fs.mkdirSync(path.join(folder, "config/rtk"), { recursive: true });
  fs.writeFileSync(path.join(folder, "config/rtk/config.toml"), CONFIG);
  const event = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "git status" } };
  const hookWith = (fields) => {
    return {
      args: ["hook", "claude"],
      input: JSON.stringify({ ...event, session_id: "training", tool_use_id: "training", cwd: folder, ...fields }),
    };
  };
  const hook = hookWith({});
  fs.mkdirSync(path.join(folder, ".local/share/rtk/history-v2/calls"), { recursive: true });
  const writing = { cwd: path.join(folder, "project"), tool_input: { command: "sed -i s/a/b/ file" } };
  fs.mkdirSync(writing.cwd);
  spawnSync("git", ["init", "--quiet"], { cwd: writing.cwd, env: { HOME: folder, PATH: process.env.PATH } });
  const edit = () => fs.appendFileSync(path.join(writing.cwd, "file"), "a\n");
  const runs = [
    hook,
    hookWith({ hook_event_name: "PostToolUse" }),
    hookWith({ hook_event_name: "PostToolBatch", tool_calls: [{ tool_use_id: "training" }] }),
    { ...hook, more: { XDG_CONFIG_HOME: path.join(folder, "config") } },
    { args: ["shell-functions", "eval 'git status'"] },
    { args: ["ls", "-la"] },
    { ...hookWith(writing), first: edit },
    { ...hookWith({ ...writing, hook_event_name: "PostToolUse" }), first: edit },
    hookWith({ ...writing, hook_event_name: "PostToolBatch", tool_calls: [{ tool_use_id: "training" }] }),
  ];
  return runs.map(({ args, input, more, first }, index) => {
    first?.();
    const order = path.join(folder, `${index}.order`);
    const env = { HOME: folder, TMPDIR: folder, PATH: process.env.PATH, BUN_AOT_ORDER_OUT: order };
    execFileSync(binary, args, { cwd: folder, env: { ...env, ...more }, input, stdio: "pipe" });
    return order;
  });
}
