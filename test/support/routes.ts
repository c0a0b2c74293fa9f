import fs from "node:fs";
import { quote } from "../../src/system/quote.ts";
import { claudeRuns, recorded } from "./hooks.ts";
import { has } from "./sandbox.ts";

/** RTK_TEST_BASH names another bash, such as an old one. */
export const SHELLS = [process.env.RTK_TEST_BASH ?? "bash", "zsh"].filter(has);

/** The text that Claude runs before each command, once its start hook has run. */
export function sessionText(box) {
  const file = box.path("../session.sh");
  if (!box.exists(file)) box.hook("claude", recorded(box, "claude.SessionStart"), { env: { CLAUDE_ENV_FILE: file } });
  return box.read(file);
}

/** Some BUN_OPTIONS keep the compiled program from starting. The registered hook then says nothing. */
const hookedLine = (box, line, changes, options) =>
  options?.env?.BUN_OPTIONS && box.rtk(["--version"], options).status !== 0
    ? line
    : claudeRuns(box, line, changes, options);

/** What each route makes of a line: the code that runs before it, and the line itself. */
export const ROUTES = {
  bare: (_, line) => ({ before: ":\n", line }),
  rewrite: (box, line, options) => ({ before: ":\n", line: hookedLine(box, line, { session_id: "other" }, options) }),
  shell: (box, line, options) => ({ before: sessionText(box), line: hookedLine(box, line, {}, options) }),
  after(box, command, options) {
    const { session_id } = recorded(box, "gemini.SessionStart");
    box.hook("gemini", recorded(box, "gemini.SessionStart"));
    const answer = box.hook(
      "gemini",
      recorded(box, "gemini.BeforeTool", { session_id, tool_input: { command } }),
      options,
    );
    return { before: ":\n", line: answer?.updated_input?.command ?? command };
  },
};

/** As Claude does it: the user's snapshot, the session's text, then the line in an eval, with both streams in one file. */
export function runInShell(box, shell, { before, line }, { snapshot = ":", env } = {}) {
  const file = box.path("../output");
  fs.rmSync(file, { force: true });
  const fd = fs.openSync(file, "a");
  const code = `${snapshot}\n${before}: && eval ${quote(line)} </dev/null`;
  const { status, signal } = box.run(shell, ["-c", code], { env, stdio: ["pipe", fd, fd] });
  fs.closeSync(fd);
  return { output: box.read(file), status: status ?? signal };
}

export const runOnRoute = (box, shell, route, line, options = {}) =>
  runInShell(box, shell, ROUTES[route](box, line, { env: options.env }), options);
