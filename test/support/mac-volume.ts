import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { project } from "./losses.ts";
import { has, SYSTEM_PATH } from "./sandbox.ts";

export const canMountMacVolume = process.getuid?.() === 0 && fs.existsSync("/dev/fuse") && has("python3");

/** As `project`, with the home folder too on such a volume. */
export async function macProject(setup, options = {}) {
  const box = project(setup, { ...options, parent: await macVolume() });
  // GNU's mv refuses to change only a name's spelling, which macOS's does.
  box.tool("mv", `[ "$1" -ef "$2" ] && exec perl -e 'rename shift, shift or die' "$@"; exec /bin/mv "$@"`);
  return box;
}

/** An empty folder that behaves like a default macOS volume, until the test ends. */
async function macVolume() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rtk-volume-"));
  const server = spawn("python3", [path.join(import.meta.dirname, "apfs-like.py"), folder], {
    env: { PATH: SYSTEM_PATH },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const ended = once(server, "exit");
  onTestFinished(async () => {
    server.stdin.end();
    await ended;
    fs.rmSync(folder, { recursive: true });
  });
  await Promise.race([once(server.stdout, "data"), ended.then(() => Promise.reject(new Error("cannot mount")))]);
  return path.join(folder, "volume");
}
