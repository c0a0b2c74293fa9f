import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { windowsCommands } from "../support/windows.ts";

// As text. The release check runs these lines in PowerShell.
const rtk = "C:/Users/Pat O'Neil/bin/rtk.exe";
const call = (agent) => `& 'C:/Users/Pat O''Neil/bin/rtk.exe' hook ${agent}`;
const inBash = (agent) => `"${rtk}" hook ${agent} 2>/dev/null || true`;

test.each([
  ["claude", inBash("claude")],
  ["devin", inBash("devin")],
  ...["gemini", "codex", "copilot", "qwen"].map((agent) => [agent, `try { ${call(agent)} } catch {  }; exit 0`]),
  ["cursor", `try { ${call("cursor")} } catch { '{}' }; exit 0`],
])("%s gets a line for its shell on Windows, which a later init and an uninstall know", async (agent, line) => {
  const { text, commands } = await windowsCommands(agent, { rtk });
  expect(commands).toEqual([line]);
  const moved = await windowsCommands(agent, { rtk: "D:/rtk.exe" });
  expect(moved.file.install(text)).not.toContain("Neil");
  expect(moved.file.remove(text, undefined) ?? "").not.toContain("rtk");
});

test.each(["gemini", "codex", "qwen"])(
  "a project's line for %s is the same everywhere, and silent in sh",
  async (agent) => {
    const box = sandbox();
    const target = { rtk: "rtk", project: box.cwd };
    const { text, commands } = await windowsCommands(agent, target);
    expect((await windowsCommands(agent, { ...target, windows: false })).text).toBe(text);
    expect(commands.join()).not.toMatch(/\|\||&&|"/);
    const options = { env: { PATH: box.bin } };
    for (const shell of ["/bin/sh", "/bin/bash"])
      expect(box.run(shell, ["-c", ...commands], options)).toMatchObject({ status: 0, stdout: "", stderr: "" });
    box.tool("rtk", 'echo "$@"');
    expect(box.run("/bin/sh", ["-c", ...commands], options).stdout).toBe(`hook ${agent} --project\n`);
  },
);
