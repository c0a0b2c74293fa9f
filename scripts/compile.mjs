import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

export const ROOT = path.resolve(import.meta.dirname, "..");

const FLAGS = [
  "--compile",
  "--minify",
  "--trim",
  // Without these two, the binary would run the preload script and load the .env of the repository it starts in.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
];

/** Bun compiles ahead of time only for the platform that it runs on. Elsewhere, each dynamic import is a lazy chunk. */
const AHEAD_OF_TIME = ["--aot"];
export const BYTECODE = ["--bytecode", "--format=esm", "--splitting"];

export function npm(args, options = {}) {
  const [program, ...first] = process.env.npm_execpath ? [process.execPath, process.env.npm_execpath] : ["npm"];
  return execFileSync(program, [...first, ...args], { cwd: ROOT, stdio: ["ignore", "pipe", "inherit"], ...options });
}

/** Compiles an entry point into an executable with the project's flags. */
export function compile(entry, outfile, mode = process.env.RTK_BUILD === "bytecode" ? BYTECODE : AHEAD_OF_TIME) {
  const bun = path.join(ROOT, "node_modules/bun/bin/bun.exe");
  // For a global install from git, npm runs `prepare` without having installed the dependencies here.
  if (!fs.existsSync(bun)) npm(["ci", "--global=false", "--include=dev", "--ignore-scripts", `--prefix=${ROOT}`]);
  // Bun's own install script puts the executable in place, and npm may have been told to skip it.
  if (fs.statSync(bun).size < 1 << 20) execFileSync(process.execPath, ["install.js"], { cwd: path.join(bun, "../..") });
  const args = ["build", entry, ...FLAGS, ...mode, `--outfile=${outfile}`];
  // The compiler's advice on patterns built at run time is shown only with a failure.
  const { status, stderr, error } = spawnSync(bun, args, { cwd: ROOT, encoding: "utf8" });
  if (status !== 0) throw error ?? new Error(`bun build failed:\n${stderr}`);
}
