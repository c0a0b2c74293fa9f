import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { MANIFEST } from "./compile.mjs";
import { write } from "./files.mjs";

const { version, description } = MANIFEST;

/** Writes a Claude Code marketplace with the rtk plugin, and a Gemini CLI extension, into `folder`. Each carries `binary`. */
export function writeAgentPackages(folder, binary) {
  // They register what `rtk init` registers.
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "rtk-release-"));
  execFileSync(binary, ["init"], { env: { HOME: home, PATH: "/usr/bin:/bin" } });
  const initialised = (file) => fs.readFileSync(path.join(home, file), "utf8");
  const writeHooks = (root, agent, rootVariable) => {
    const { hooks } = JSON.parse(initialised(`.${agent}/settings.json`));
    // On another platform the carried binary cannot start, and the rtk on the PATH answers.
    const command = `"\${${rootVariable}}/bin/rtk" hook ${agent} 2>/dev/null || rtk hook ${agent} 2>/dev/null || true`;
    for (const group of Object.values(hooks).flat()) for (const hook of group.hooks) hook.command = command;
    write(`${root}/hooks/hooks.json`, { hooks });
    fs.cpSync(binary, `${root}/bin/rtk`);
  };

  const [marketplace, extension] = [`${folder}/claude-plugin`, `${folder}/gemini-extension`];
  const plugins = [{ name: "rtk", source: "./rtk", description }];
  const owner = { name: "The rtk contributors" };
  write(`${marketplace}/.claude-plugin/marketplace.json`, { name: "rtk", owner, plugins });
  write(`${marketplace}/rtk/.claude-plugin/plugin.json`, { name: "rtk", version, description });
  writeHooks(`${marketplace}/rtk`, "claude", "CLAUDE_PLUGIN_ROOT");

  write(`${extension}/gemini-extension.json`, { name: "rtk", version, description, contextFileName: "RTK.md" });
  write(`${extension}/RTK.md`, initialised(".gemini/RTK.md"));
  writeHooks(extension, "gemini", "extensionPath");
  fs.rmSync(home, { recursive: true });
}
