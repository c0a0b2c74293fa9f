// The last step of `npm run setup`: copies dist/rtk onto the user's PATH and runs `rtk init`.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { BINARY } from "./compile.mjs";

const home = os.homedir();
const onPath = (process.env.PATH ?? "").split(path.delimiter).map((entry) => path.resolve(entry));
const usual = [path.join(home, ".local/bin"), path.join(home, "bin")];
const folder = process.env.RTK_INSTALL_DIR || (usual.find((entry) => onPath.includes(entry)) ?? usual[0]);
const target = path.resolve(folder, path.basename(BINARY));

// A copy, so that the checkout may go; renamed into place, because agents may be running the old one.
fs.mkdirSync(folder, { recursive: true });
fs.copyFileSync(BINARY, `${target}.new`);
// Windows lets a running program be moved, but not replaced.
if (process.platform === "win32" && fs.existsSync(target)) fs.renameSync(target, `${target}.old`);
fs.renameSync(`${target}.new`, target);
console.log(`installed ${target}`);

if (!onPath.includes(path.dirname(target))) addToPath(path.dirname(target));
const PATH = [path.dirname(target), process.env.PATH].join(path.delimiter);
process.exitCode = spawnSync(target, ["init"], { stdio: "inherit", env: { ...process.env, PATH } }).status ?? 1;

function addToPath(entry) {
  if (process.platform === "win32") return console.log(`Add ${entry} to your PATH, and open a new terminal.`);
  const shell = path.basename(process.env.SHELL ?? "bash");
  const quoted = `'${entry.replaceAll("'", "'\\''")}'`;
  const line = shell === "fish" ? `fish_add_path ${quoted}` : `export PATH=${quoted}:"$PATH"`;
  const login = fs.existsSync(path.join(home, ".bash_profile")) ? ".bash_profile" : ".profile";
  const files = { zsh: [".zshrc"], fish: [".config/fish/conf.d/rtk.fish"] }[shell] ?? [".bashrc", login];
  for (const file of files.map((name) => path.join(home, name))) {
    if (fs.existsSync(file) && fs.readFileSync(file, "utf8").includes(line)) continue;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.appendFileSync(file, `\n${line} # rtk\n`);
    console.log(`added ${entry} to the PATH in ${file}`);
  }
  console.log(`Open a new terminal, or run: ${line}`);
}
