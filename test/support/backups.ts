import { createHash } from "node:crypto";
import fs from "node:fs";
import { expect } from "vitest";
import { ROOT, sandbox } from "./sandbox.ts";

/** Sends one of Claude's tool events, and gives the hook's answer. */
export const toolEvent = (box, hook_event_name, { env, ...call }) =>
  box.hook("claude", { hook_event_name, session_id: "s", cwd: box.cwd, tool_name: "Bash", ...call }, { env });

/** Begins a call, and gives a function that reports its end. */
export function begin(box, call) {
  const fields = { tool_use_id: crypto.randomUUID(), ...call };
  const answer = toolEvent(box, "PreToolUse", fields)?.hookSpecificOutput;
  return Object.assign((event = "PostToolUse") => toolEvent(box, event, fields), { answer });
}

/** Runs a line between Claude's hooks. With `reported: false`, only the pre-tool hook is there. */
export function agentRuns(box, command, { reported = true, profile = "", env, cwd = box.cwd, ...call } = {}) {
  const end = begin(box, { tool_input: { command }, cwd, env, ...call });
  if (end.answer?.permissionDecision === "deny") return { denied: end.answer.permissionDecisionReason };
  const result = runBare(box, end.answer?.updatedInput?.command ?? command, { profile, env, cwd });
  if (reported) end(result.status === 0 ? "PostToolUse" : "PostToolUseFailure");
  return result;
}

export function runBare(box, line, { profile = "", env, cwd = box.cwd } = {}) {
  const quoted = `'${line.replaceAll("'", "'\\''")}'`;
  const { status, stdout } = box.bash(`${profile}\neval ${quoted}`, { env, cwd });
  return { status, output: stdout.replaceAll(box.root, "") };
}

/** Writes a file as Claude's Write tool does. */
export function agentWrites(box, file, content, { reported = true, ...call } = {}) {
  const end = begin(box, { tool_name: "Write", tool_input: { file_path: box.path(file), content }, ...call });
  box.write(file, content);
  if (reported) end();
}

/** `rtk undo`, with both streams as `said`. */
export function undo(box, ...args) {
  const { status, stdout, stderr } = box.rtk(["undo", ...args]);
  return { status, said: stdout + stderr };
}

export function expectRedo(box, ...args) {
  const { status, stdout, stderr } = box.rtk(["redo", ...args]);
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

export function expectUndo(box, ...args) {
  const { status, said } = undo(box, ...args);
  expect(status, said).toBe(0);
  return said;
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
  "rev-parse -q --verify REBASE_HEAD",
  "rev-parse -q --verify CHERRY_PICK_HEAD",
  "rev-list --quiet --objects --all --indexed-objects --reflog",
];

export function stateOf(box) {
  const git = box.exists(".git") ? box.bash(GIT_STATE.map((args) => `git ${args}`).join("\n")).stdout : "";
  return { files: treeOf(box.cwd).sort(), git: git.replaceAll(box.root, "") };
}

export function prepared(setup, parent = undefined) {
  const box = sandbox({}, parent);
  const { status, stdout } = box.bash(`set -e\n${setup}`);
  expect(status, stdout).toBe(0);
  return box;
}

/** The command must do just what it does without rtk, one `rtk undo` must take all of it back, and `rtk redo` that undo. */
export function expectRecoverable(setup, command, { between = "", ...options } = {}) {
  const [plain, box] = [prepared(setup), prepared(setup)];
  const before = stateOf(box);
  expect(agentRuns(box, command, options)).toEqual(runBare(plain, command, options));
  const after = stateOf(box);
  expect(after).toEqual(stateOf(plain));
  expect(after).not.toEqual(before);

  if (between) box.bash(between);
  expectUndo(box);
  expect(stateOf(box)).toEqual(before);
  expectRedo(box);
  expect(stateOf(box)).toEqual(after);
}

/** Newest first. */
export const stepsOf = (box, options) => JSON.parse(box.rtk(["undo", "--list", "--format", "json"], options).stdout);

export const stepIds = (box) => stepsOf(box).map(({ id }) => id);

export const STORE = "~/.local/share/rtk/history-v2";

/** The files in the store whose paths match a pattern. */
export const storedFiles = (box, pattern) =>
  fs
    .readdirSync(box.path(STORE), { recursive: true })
    .map((name) => box.path(`${STORE}/${name}`))
    .filter((path) => pattern.test(path) && fs.statSync(path, { throwIfNoEntry: false })?.isFile());

const UNPACK = `for (const path of new Bun.Glob("**").scanSync({ absolute: true })) {
  const bytes = Buffer.from(await Bun.file(path).bytes());
  const frame = [0, 4].find((at) => bytes.length > at + 4 && bytes.readUInt32LE(at) === 0xfd2fb528);
  console.log(JSON.stringify([path, (frame === undefined ? bytes : Bun.zstdDecompressSync(bytes.subarray(frame))).toString()]));
}`;

/** What each file of the store holds once it is unpacked, by its path. */
export function unpackedStore(box) {
  const { stdout } = box.run(`${ROOT}/node_modules/.bin/bun`, ["-e", UNPACK], { cwd: box.path(STORE) });
  return stdout.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
}

/** The files in the store that hold a text. */
export const filesHolding = (box, pattern) =>
  unpackedStore(box).flatMap(([path, text]) => (pattern.test(text) ? path : []));

export const REPOSITORY = `git init -q -b main --template=; printf '.env\\n*.log\\ndist/\\nlocal/\\nnode_modules/\\n' > .gitignore
mkdir src; echo one > a.txt; echo two > src/b.txt; git add .; git commit -qm first`;
