import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

export const ROOT = path.resolve(import.meta.dirname, "..");

const FLAGS = [
  "--compile",
  "--minify",
  "--bytecode",
  // Each dynamic import becomes a chunk that a call loads only when it needs it.
  "--format=esm",
  "--splitting",
  "--trim",
  // Without these two, the binary would run the preload script and load the .env of the repository it starts in.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
];

export function npm(args, options = {}) {
  const [program, ...first] = process.env.npm_execpath ? [process.execPath, process.env.npm_execpath] : ["npm"];
  return execFileSync(program, [...first, ...args], { cwd: ROOT, stdio: ["ignore", "pipe", "inherit"], ...options });
}

/** Compiles an entry point into an executable with the project's flags. */
export function compile(entry, outfile, moreFlags = []) {
  const bun = path.join(ROOT, "node_modules/bun/bin/bun.exe");
  // For a global install from git, npm runs `prepare` without having installed the dependencies here.
  if (!fs.existsSync(bun)) npm(["ci", "--global=false", "--include=dev", "--ignore-scripts", `--prefix=${ROOT}`]);
  // Bun's own install script puts the executable in place, and npm may have been told to skip it.
  if (fs.statSync(bun).size < 1 << 20) execFileSync(process.execPath, ["install.js"], { cwd: path.join(bun, "../..") });
  const args = ["build", entry, ...FLAGS, ...moreFlags, `--outfile=${outfile}`];
  execFileSync(bun, args, { cwd: ROOT, stdio: ["ignore", "ignore", "inherit"] });
}
