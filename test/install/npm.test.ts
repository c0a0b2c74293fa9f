import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { ROOT, sandbox } from "../support/sandbox.ts";

// These need the registry, so they run with the caller's npm settings but a throw-away prefix.
// The packaging is the same for both kinds of build, and the other takes ten times as long.
const npmEnv = { ...process.env, RTK_BUILD: "bytecode", npm_config_prefer_offline: "true", npm_config_audit: "false" };
const run = (program, args, cwd) =>
  execFileSync(program, args, { cwd, env: npmEnv, encoding: "utf8", stdio: "pipe" }).trim();

describe("npm install -g gives the native executable itself", () => {
  test.each(["tarball", "git URL"])("from a %s", (source) => {
    const box = sandbox();
    run("git", ["clone", "-q", ROOT, box.path("clone")]);
    // The install from git fetches the dependencies itself.
    if (source === "tarball") fs.symlinkSync(`${ROOT}/node_modules`, box.path("clone/node_modules"));
    const pack = () => box.path(`clone/${run("npm", ["pack", "--silent"], box.path("clone"))}`);
    const spec = source === "tarball" ? pack() : `git+file://${box.path("clone")}`;
    run("npm", ["install", "-g", "--prefix", box.path("global"), "--allow-git=all", spec], box.tmp);
    fs.rmSync(box.path("clone"), { recursive: true });
    const rtk = box.path("global/bin/rtk");
    expect(fs.readFileSync(rtk).subarray(0, 2).toString()).not.toBe("#!");
    expect(box.run(rtk, ["--version"], { env: { PATH: "/nowhere" } }).stdout).toMatch(/^rtk \d/);
  });
});
