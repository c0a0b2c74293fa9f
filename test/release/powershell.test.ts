import fs from "node:fs";
import { expect, test } from "vitest";
import { installerOf } from "../../init/installers.ts";
import { RTK, sandbox } from "../support/sandbox.ts";
import { windowsCommands } from "../support/windows.ts";
import { TOOLS } from "./support.ts";

/** On Windows, PowerShell has no `exec`. */
const AS_ON_WINDOWS = "Remove-Item Function:exec, Alias:exec -Force -ErrorAction Ignore";

async function run(box, agent, line) {
  const { payload, expected } = (await installerOf(agent)).probe;
  const env = {
    DOTNET_ROOT: `${TOOLS}/conda/lib/dotnet`,
    POWERSHELL_TELEMETRY_OPTOUT: "1",
    POWERSHELL_UPDATECHECK: "Off",
  };
  const args = ["-NoProfile", "-NonInteractive", "-Command", `${AS_ON_WINDOWS}; ${line}`];
  const { status, stdout, stderr } = box.run(`${TOOLS}/conda/bin/pwsh`, args, { env, input: JSON.stringify(payload) });
  return { status, said: (stdout + stderr).trim(), expected };
}

test.each(["gemini", "codex", "copilot", "qwen", "cursor"])(
  "%s: the line answers, falls back, and lets the command run once rtk is gone",
  async (agent) => {
    const box = sandbox();
    const folder = box.path("~/Pat O'Neil’s $files");
    fs.mkdirSync(folder);
    fs.symlinkSync(RTK, `${folder}/rtk.exe`);
    const lineFor = async (target) => (await windowsCommands(agent, target)).commands[0];
    for (const target of [{ rtk: `${folder}/rtk.exe` }, { rtk: "/gone/rtk.exe", fallback: "rtk" }]) {
      const { status, said, expected } = await run(box, agent, await lineFor(target));
      expect([status, said]).toEqual([0, expect.stringContaining(expected)]);
    }
    const gone = await run(box, agent, await lineFor({ rtk: "/gone/rtk.exe" }));
    expect(gone).toMatchObject({ status: 0, said: agent === "cursor" ? "{}" : "" });
  },
);

test.each(["gemini", "codex", "qwen"])("%s: a project's line answers, and is silent without rtk", async (agent) => {
  const box = sandbox();
  const [line] = (await windowsCommands(agent, { rtk: "rtk", project: box.cwd })).commands;
  const { status, said, expected } = await run(box, agent, line);
  expect([status, said]).toEqual([0, expect.stringContaining(expected)]);
  box.env.PATH = "/usr/bin:/bin";
  expect(await run(box, agent, line)).toMatchObject({ status: 0, said: "" });
});
