import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";

export const ROOT = path.resolve(import.meta.dirname, "../..");
export const RTK = path.join(ROOT, "dist/rtk");
export const SYSTEM_PATH = `${path.dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`;

/** Whether a program that a test needs is installed. CI installs them all. */
export const has = (program) =>
  spawnSync("sh", ["-c", `command -v ${program}`], { env: { PATH: SYSTEM_PATH } }).status === 0;

/** A throw-away home and project with an environment of their own, removed when the test ends. */
export function sandbox(extraEnv = {}, parent = os.tmpdir()) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(parent, "rtk-test-")));
  onTestFinished(() => {
    // Under another name first, since the copy that a session's start begins may still be adding to the store.
    fs.renameSync(root, `${root}.gone`);
    fs.rmSync(`${root}.gone`, { recursive: true, force: true });
  });
  const [home, cwd, tmp, bin] = ["home", "project", "tmp", "bin"].map((name) => path.join(root, name));
  for (const folder of [home, cwd, tmp, bin]) fs.mkdirSync(folder);
  const env = {
    HOME: home,
    TMPDIR: tmp,
    PATH: `${bin}:${path.dirname(RTK)}:${SYSTEM_PATH}`,
    LANG: "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "Test",
    GIT_AUTHOR_EMAIL: "test@example.invalid",
    GIT_AUTHOR_DATE: "2024-01-01T00:00:00Z",
    GIT_COMMITTER_NAME: "Test",
    GIT_COMMITTER_EMAIL: "test@example.invalid",
    GIT_COMMITTER_DATE: "2024-01-01T00:00:00Z",
    npm_config_update_notifier: "false",
    ...extraEnv,
  };
  const settings = (options) => ({ cwd, ...options, env: { ...env, ...options.env } });
  const resolve = (file) => path.resolve(cwd, file.replace(/^~/, home));
  const run = (program, args, options = {}) =>
    spawnSync(program, args, {
      encoding: "utf8",
      input: "",
      timeout: 50_000,
      maxBuffer: 1 << 28,
      ...settings(options),
    });

  const box = {
    root,
    home,
    cwd,
    tmp,
    bin,
    env,
    run,
    /** A path relative to the project, or to the home if it starts with `~`. */
    path: resolve,
    rtk: (args, options) => run(RTK, args, options),
    /** Runs a shell line with its two streams merged, as an agent does. */
    bash: (line, options) => run("bash", ["-c", `exec 2>&1\n${line}`], options),
    start: (program, args, options = {}) => spawn(program, args, settings(options)),
    read: (file) => fs.readFileSync(resolve(file), "utf8"),
    exists: (file) => fs.existsSync(resolve(file)),
    write(file, content, mode = 0o644) {
      fs.mkdirSync(path.dirname(resolve(file)), { recursive: true });
      fs.writeFileSync(resolve(file), content, { mode });
    },
    /** Puts a shell script on the PATH. */
    tool: (name, body) => box.write(path.join(bin, name), `#!/bin/sh\n${body}\n`, 0o755),
    /** Sends a payload to a hook and gives its parsed answer; undefined if it says nothing. */
    hook(agent, payload, options = {}) {
      const { status, stdout, stderr } = box.rtk(["hook", agent], { input: JSON.stringify(payload), ...options });
      // A preload keeps the ahead-of-time build from starting. The registered command then ends in `|| true`.
      if (!stdout && options.env?.BUN_OPTIONS?.includes("--preload")) return undefined;
      if (status !== 0 || stderr) throw new Error(`the hook ended with ${status}: ${stderr}`);
      return stdout ? JSON.parse(stdout) : undefined;
    },
  };
  return box;
}
