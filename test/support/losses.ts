// For tests in which an agent causes a loss, and the user takes it back.
import fs from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { begin, prepared, stepsOf, toolEvent, treeOf } from "./backups.ts";
import { ROOT } from "./sandbox.ts";

const SHELL_FUNCTIONS = `commit() { git add -A; git commit -q --allow-empty -m "\${1:-more}"; }
repository() { git init -q -b main --template= "$1"; (cd "$1"; seq 40 > app.js; commit first); }
random() { mkdir -p "$(dirname "$2")"; head -c "$1" /dev/urandom > "$2"; }
ignore() { printf '%s\\n' "$@" >> .gitignore; git add .gitignore; git commit -qm ignore; }
submodule() { git -c protocol.file.allow=always submodule -q "$@"; }`;

/** A sandbox after `setup`, which may use the functions above. `settings` are those of the config's `[undo]`. */
export function project(setup, { settings = {}, parent = undefined, env = {} } = {}) {
  const box = prepared("", parent);
  Object.assign(box.env, env);
  configure(box, settings);
  userRuns(box, setup);
  return box;
}

export function configure(box, settings) {
  const lines = Object.entries(settings).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  box.write("~/.config/rtk/config.toml", `[undo]\n${lines.join("")}`);
}

export function userRuns(box, lines) {
  const { status, stdout } = box.bash(`${SHELL_FUNCTIONS}\nset -e\n${lines}`);
  expect(status, stdout).toBe(0);
  return stdout;
}

/** The same sandbox, for someone who stands in another folder or has more variables. */
export function seenFrom(box, folder, env = {}) {
  const cwd = box.path(folder);
  const here = (options) => ({ cwd, ...options, env: { ...env, ...options?.env } });
  const resolve = (file) => (file.startsWith("~") ? box.path(file) : path.resolve(cwd, file));
  return {
    ...box,
    cwd,
    path: resolve,
    rtk: (args, options) => box.rtk(args, here(options)),
    bash: (line, options) => box.bash(line, here(options)),
    hook: (agent, payload, options) => box.hook(agent, payload, here(options)),
    read: (file) => box.read(resolve(file)),
    exists: (file) => box.exists(resolve(file)),
    write: (file, ...rest) => box.write(resolve(file), ...rest),
  };
}

/** A line between Claude's hooks, which must let it run. Gives what the user is told afterwards. */
export function call(box, command, fields = {}) {
  const end = begin(box, { tool_input: { command }, ...fields });
  expect(end.answer?.permissionDecision, end.answer?.permissionDecisionReason).toBeUndefined();
  userRuns(box, command);
  return end()?.systemMessage;
}

/** The same from a script, so that the line itself names nothing. */
export function script(box, lines, fields = {}) {
  const end = begin(box, { tool_input: { command: "npm run job" }, ...fields });
  userRuns(box, lines);
  return end()?.systemMessage;
}

/** Begins a turn, and gives the fields that its calls carry. */
export function prompt(box, text, session_id = "s") {
  const fields = { session_id, prompt_id: crypto.randomUUID() };
  toolEvent(box, "UserPromptSubmit", { ...fields, tool_name: undefined, prompt: text });
  return fields;
}

/** Runs rtk, which must end with `status`, and gives both of its streams. */
export function ends(status, box, ...args) {
  const result = box.rtk(args);
  expect(result.status, `rtk ${args.join(" ")}\n${result.stdout}${result.stderr}`).toBe(status);
  return result.stdout + result.stderr;
}

export const newestId = (box) => stepsOf(box)[0].id;

const GIT_STATE = `for dot in $(find . -name .git -prune | sort); do (
  cd "$dot/.." 2>/dev/null || cd "$(dirname "$dot")"; echo "== $dot"; export GIT_OPTIONAL_LOCKS=0
  git status --porcelain=v2 --branch; git ls-files --stage -v; git for-each-ref; git stash list --format='%H %gs'
  git config --local --list | sort
  for name in MERGE REBASE CHERRY_PICK REVERT; do echo $name""_HEAD; done | git cat-file --batch-check
  git rev-list --quiet --objects --all --indexed-objects
); done`;

/** Every file and every repository at or below the project. */
export const everything = (box) => ({ files: treeOf(box.cwd).sort(), git: box.bash(GIT_STATE).stdout });

/** `act` must change something, one `rtk undo` must take all of it back, and `rtk redo` must bring it again. */
export function expectTakenBack(box, act, user = box) {
  const before = everything(box);
  act();
  const after = everything(box);
  expect(after).not.toEqual(before);
  const said = ends(0, user, "undo");
  expect(everything(box), said).toEqual(before);
  ends(0, user, "redo");
  expect(everything(box)).toEqual(after);
}

export const HISTORY = "~/.local/share/rtk/history-v2";

export const storedKilobytes = (box) => Number.parseInt(box.bash(`du -sk ${HISTORY}`).stdout, 10);

/** Runs `rtk undo --prune` as if some hours had passed. */
export function pruneAfter(box, hours) {
  box.write("~/later.js", `const now = Date.now; Date.now = () => now() + ${hours} * 3600000;`);
  // From the source, since the compiled program takes no preload.
  const args = ["--preload", box.path("~/later.js"), `${ROOT}/src/main.ts`, "undo", "--prune"];
  expect(box.run(`${ROOT}/node_modules/.bin/bun`, args, { cwd: box.cwd })).toMatchObject({ status: 0, stderr: "" });
}

/** `node test/undo/install-git.mjs` fetches it. */
export const CURRENT_GIT = path.join(ROOT, ".cache/git/bin/git");
export const hasCurrentGit = fs.existsSync(CURRENT_GIT);
