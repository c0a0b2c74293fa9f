import { describe, expect, test } from "vitest";
import { writeAgentPackages } from "../../scripts/agent-packages.mjs";
import { doctor } from "../support/doctor.ts";
import { RTK, SYSTEM_PATH } from "../support/sandbox.ts";
import { driveClaude } from "./support/claude.ts";
import { driveGemini, geminiEnvironment, writeGeminiSettings } from "./support/gemini.ts";
import { failingProject, recallFirst } from "./support/project.ts";
import { agentProgram } from "./support/scripted-model.ts";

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
