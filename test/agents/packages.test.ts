import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { writeAgentPackages } from "../../scripts/agent-packages.mjs";
import { doctor } from "../support/doctor.ts";
import { ROOT, RTK, SYSTEM_PATH, sandbox } from "../support/sandbox.ts";
import { driveClaude } from "./support/claude.ts";
import { driveGemini, geminiEnvironment, writeGeminiSettings } from "./support/gemini.ts";
import { failingProject, recallFirst } from "./support/project.ts";
import { agentProgram } from "./support/scripted-model.ts";

// These need the registry, as the agents do, so they run with the caller's npm settings but a throw-away prefix.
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

describe.skipIf(process.platform !== "linux")("a release", () => {
  const env = { PATH: SYSTEM_PATH };
  const steps = ["npm test", recallFirst];

  function released() {
    const box = failingProject();
    const folder = `${box.root}/release`;
    writeAgentPackages(folder, RTK);
    return { box, folder };
  }

  test("has a plugin that Claude installs and fires", async () => {
    const { box, folder } = released();
    for (const args of [
      ["marketplace", "add", `${folder}/claude-plugin`],
      ["install", "rtk@rtk"],
    ]) {
      expect(box.run(agentProgram("claude"), ["plugin", ...args], { env }).status).toBe(0);
    }
    const { calls } = await driveClaude(box, steps, { env });
    expect(calls[1].result).toContain("sums 17 items");
    expect(doctor(box, { env })).toMatchObject({ errors: [], claude: { route: "shell", hooks: [{ answers: true }] } });
    box.run(agentProgram("claude"), ["plugin", "disable", "rtk@rtk"], { env });
    expect(doctor(box, { env }).claude.registered).toBe(false);
  });

  test("has an extension that Gemini installs and fires", async () => {
    const { box, folder } = released();
    writeGeminiSettings(box);
    const install = ["extensions", "install", `${folder}/gemini-extension`, "--consent"];
    const options = { env: { ...env, ...geminiEnvironment("http://127.0.0.1:1") }, input: "y\n", timeout: 200_000 };
    expect(box.run(agentProgram("gemini"), install, options).status).toBe(0);
    const { calls } = await driveGemini(box, steps, { mode: "yolo" });
    expect(calls[0].result).not.toContain("sums 17 items");
    expect(calls[1].result).toContain("sums 17 items");
    expect(doctor(box, { env })).toMatchObject({ errors: [], gemini: { route: "after", hooks: [{ answers: true }] } });
    box.run(agentProgram("gemini"), ["extensions", "disable", "rtk", "--scope", "workspace"], options);
    expect(doctor(box, { env }).gemini.registered).toBe(false);
  });
});
