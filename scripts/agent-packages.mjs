import fs from "node:fs";
import path from "node:path";
import { ROOT } from "./compile.mjs";

const { version, description } = JSON.parse(fs.readFileSync(path.join(ROOT, "package.json"), "utf8"));

/**
 * Writes a Claude Code marketplace with the rtk plugin, and a Gemini CLI extension, into `folder`. Each carries `binary`.
 * `initialised` is a home folder where `rtk init` has run, so that they register what it registers.
 */
export function writeAgentPackages(folder, binary, initialised) {
  const write = (file, content) => {
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    fs.writeFileSync(
      path.join(folder, file),
      typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`,
    );
  };
  const writeHooks = (root, agent, rootVariable) => {
    const { hooks } = JSON.parse(fs.readFileSync(path.join(initialised, `.${agent}/settings.json`), "utf8"));
    // On another platform the carried binary cannot start, and the rtk on the PATH answers.
    const command = `"\${${rootVariable}}/bin/rtk" hook ${agent} 2>/dev/null || rtk hook ${agent} 2>/dev/null || true`;
    for (const hook of Object.values(hooks)
      .flat()
      .flatMap((group) => group.hooks))
      hook.command = command;
    write(`${root}/hooks/hooks.json`, { hooks });
    fs.cpSync(binary, path.join(folder, root, "bin/rtk"));
  };

  const plugins = [{ name: "rtk", source: "./rtk", description }];
  write("claude-plugin/.claude-plugin/marketplace.json", {
    name: "rtk",
    owner: { name: "The rtk contributors" },
    plugins,
  });
  write("claude-plugin/rtk/.claude-plugin/plugin.json", { name: "rtk", version, description });
  writeHooks("claude-plugin/rtk", "claude", "CLAUDE_PLUGIN_ROOT");

  write("gemini-extension/gemini-extension.json", { name: "rtk", version, description, contextFileName: "RTK.md" });
  write("gemini-extension/RTK.md", fs.readFileSync(path.join(initialised, ".gemini/RTK.md"), "utf8"));
  writeHooks("gemini-extension", "gemini", "extensionPath");
}
