// Installs the real agents at pinned versions into .cache/agents, apart from the project's own dependencies.
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";

const dependencies = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@github/copilot": "1.0.102",
  "@google/gemini-cli": "0.72.0",
  "@openai/codex": "0.177.3",
  // opencode 2. Its main package would fetch three builds, and take the name `opencode`.
  [`@opencode/cli-${process.platform}-${process.arch}`]: "2.2.5",
  "@qwen-code/qwen-code": "0.24.4",
  "opencode-ai": "1.19.5",
};

const folder = path.resolve(import.meta.dirname, "../../.cache/agents");
const manifest = JSON.stringify({ private: true, dependencies });
const stamp = path.join(folder, "installed.json");

const run = promisify(execFile);

async function installAgents() {
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === manifest) return;
  fs.writeFileSync(path.join(folder, "package.json"), manifest);
  await run("npm", ["install", "--no-package-lock", "--no-audit", "--no-fund"], { cwd: folder });
  fs.writeFileSync(stamp, manifest);
}

/** Qwen Code needs Node 22. */
async function installNode22() {
  const node22 = path.join(folder, "node22");
  if (Number.parseInt(process.versions.node, 10) >= 22 || fs.existsSync(path.join(node22, "bin/node"))) return;
  try {
    await run("micromamba", ["create", "-qy", "-p", node22, "-c", "conda-forge", "nodejs=22"]);
  } catch (error) {
    if (error.code !== "ENOENT") throw error;
    console.warn("Qwen Code's tests will be skipped. Run them with Node 22, or install micromamba to fetch it.");
  }
}

fs.mkdirSync(folder, { recursive: true });
await Promise.all([installAgents(), installNode22()]);
