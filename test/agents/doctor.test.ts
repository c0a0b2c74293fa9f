import fs from "node:fs";
import { expect, test } from "vitest";
import { doctor } from "../support/doctor.ts";
import { sandbox } from "../support/sandbox.ts";
import { driveClaude } from "./support/claude.ts";
import { driveCodex } from "./support/codex.ts";
import { driveGemini, GEMINI_SETTINGS } from "./support/gemini.ts";
import { failingProject } from "./support/project.ts";
import { driveQwen } from "./support/qwen.ts";
import { agentProgram } from "./support/scripted-model.ts";

const merged = (file, more) => (box) =>
  box.write(file, JSON.stringify({ ...(box.exists(file) && JSON.parse(box.read(file))), ...more }));
const allOff = (file) => merged(file, { disableAllHooks: true });

const AGENTS = {
  claude: { drive: driveClaude, route: "shell", switchOff: allOff("~/.claude/settings.json") },
  gemini: {
    drive(box, steps) {
      merged("~/.gemini/settings.json", GEMINI_SETTINGS)(box);
      return driveGemini(box, steps, { mode: "yolo" });
    },
    route: "after",
    switchOff: merged("~/.gemini/settings.json", { hooksConfig: { enabled: false } }),
  },
  codex: {
    drive: driveCodex,
    route: "rewrite",
    switchOff: (box) => box.write("~/.codex/config.toml", "[features]\nhooks = false\n"),
  },
  qwen: { drive: driveQwen, route: "none", switchOff: allOff("~/.qwen/settings.json") },
};

test.each(Object.keys(AGENTS))("doctor tells whether %s fires the hook", async (name) => {
  const { drive, route, switchOff } = AGENTS[name];
  const afterSession = async (prepare) => {
    const box = failingProject();
    box.rtk(["init", "--agent", name]);
    prepare?.(box);
    await drive(box, ["git status"]);
    return doctor(box);
  };
  const off = await afterSession(switchOff);
  expect(off[name].lastFired).toBeNull();
  expect(off.errors).toContainEqual(expect.stringContaining("switched off"));
  expect(await afterSession()).toMatchObject({ loggedErrors: [], [name]: { route, lastFired: { route } } });
});

test.each(["claude", "gemini", "codex"])("it reads the version of %s", (name) => {
  const box = sandbox();
  fs.symlinkSync(agentProgram(name), `${box.bin}/${name}`);
  expect(doctor(box)[name].version).toMatch(/^\d+\.\d+\.\d+$/);
});
