import { createHash } from "node:crypto";
import fs from "node:fs";
import { quote } from "shell-quote";
import { expect } from "vitest";
import { sandbox } from "./sandbox.ts";

/** Backups are taken in the hook, whatever the route. */
export const ROUTES = ["rewrite"];

/** The line that the agent would run after its pre-tool hook has answered. */
export function hooked(route, box, command, options) {
  const [agent, hook_event_name, tool_name] =
    route === "gemini" ? ["gemini", "BeforeTool", "run_shell_command"] : ["claude", "PreToolUse", "Bash"];
  const payload = { hook_event_name, tool_name, session_id: "s", cwd: box.cwd, tool_input: { command } };
  const answer = box.hook(agent, payload, options)?.hookSpecificOutput;
  return answer ? (answer.updatedInput ?? answer.tool_input).command : command;
}

/** Runs a line as Claude does: through the hooks of a route, or with `route` undefined without any. */
export function runOn(route, box, command, { shell = route === "zsh" ? "zsh" : "bash", profile = "", env } = {}) {
  let loader = "";
  if (route === "shell" || route === "zsh") {
    const CLAUDE_ENV_FILE = `${box.tmp}/env.sh`;
    box.hook("claude", { hook_event_name: "SessionStart", session_id: "s" }, { env: { CLAUDE_ENV_FILE } });
    loader = box.read(CLAUDE_ENV_FILE);
  }
  const line = route ? hooked(route, box, command, { env }) : command;
  const quoted = `'${line.replaceAll("'", "'\\''")}'`;
  const { status, stdout } = box.run(shell, ["-c", `exec 2>&1\n${profile}\n${loader}\neval ${quoted}`], { env });
  return { status, output: stdout.replaceAll(box.root, "") };
}

/** Every name, mode, link target and byte under a folder, apart from git's own. */
export function treeOf(folder, prefix = "") {
  return fs.readdirSync(folder, "latin1").flatMap((name) => {
    const path = Buffer.concat([Buffer.from(folder), Buffer.from(`/${name}`, "latin1")]);
    const stats = fs.lstatSync(path);
    const line = `${prefix}${name} ${stats.mode.toString(8)}`;
    if (name === ".git") return [];
    if (stats.isDirectory()) return [line, ...treeOf(path, `${prefix}${name}/`)];
    if (stats.isSymbolicLink()) return `${line} -> ${fs.readlinkSync(path, "latin1")}`;
    return `${line} ${createHash("sha1").update(fs.readFileSync(path)).digest("hex")}`;
  });
}

const GIT_STATE = [
  "status --porcelain=v2 --branch --ignored",
  "ls-files --stage",
  "diff --cached",
  "stash list --format='%H %gs'",
  "log --all --format='%H %D'",
  "config --get-regexp ^branch",
  "worktree list",
  "rev-parse -q --verify MERGE_HEAD",
  "rev-list --quiet --objects --all --indexed-objects --reflog",
];

export function stateOf(box) {
  const git = box.exists(".git") ? box.bash(GIT_STATE.map((args) => `git ${args}`).join("\n")).stdout : "";
  return { files: treeOf(box.cwd).sort(), git: git.replaceAll(box.root, "") };
}

export function prepared(setup) {
  const box = sandbox();
  const { status, stdout } = box.bash(`set -e\n${setup}`);
  expect(status, stdout).toBe(0);
  return box;
}

/** The command must do just what it does without rtk, and `rtk undo` must bring everything back. */
export function expectRecoverable(route, setup, command, { between = "", ...options } = {}) {
  const [plain, box] = [prepared(setup), prepared(setup)];
  const before = stateOf(box);
  const shell = route === "zsh" ? "zsh" : "bash";
  expect(runOn(route, box, command, options)).toEqual(runOn(undefined, plain, command, { ...options, shell }));
  const after = stateOf(box);
  expect(after).toEqual(stateOf(plain));
  expect(after).not.toEqual(before);

  const undo = box.bash(`${between}\nrtk undo ${quote(snapshotIds(box))}`);
  expect(undo.status, undo.stdout).toBe(0);
  expect(stateOf(box)).toEqual(before);
  return { box, after };
}

/** Newest first. */
export const snapshotIds = (box) => box.rtk(["undo", "--list"]).stdout.match(/^[0-9a-f]{6}/gm) ?? [];
