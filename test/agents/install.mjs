// Installs the real agents at pinned versions into .cache/agents, apart from the project's own dependencies.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const dependencies = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@google/gemini-cli": "0.72.0",
};

const folder = path.resolve(import.meta.dirname, "../../.cache/agents");
const manifest = JSON.stringify({ private: true, dependencies });
const stamp = path.join(folder, "installed.json");

if (!fs.existsSync(stamp) || fs.readFileSync(stamp, "utf8") !== manifest) {
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, "package.json"), manifest);
  execFileSync("npm", ["install", "--no-package-lock", "--no-audit", "--no-fund"], { cwd: folder, stdio: "inherit" });
  fs.writeFileSync(stamp, manifest);
}
