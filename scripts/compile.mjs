import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { train } from "./train.mjs";
import { tryBinary } from "./trial.mjs";

export const ROOT = path.resolve(import.meta.dirname, "..");
export const MANIFEST = JSON.parse(fs.readFileSync(path.join(ROOT, "package.json"), "utf8"));
export const BINARY = path.join(ROOT, "dist", process.platform === "win32" ? "rtk.exe" : "rtk");

export const ENTRIES = ["src/main.ts", "src/undo/state/look-ahead-worker.ts"];

const FLAGS = [
  "--compile",
  "--minify",
  // Without these two, the binary would run the preload script and load the .env of the repository it starts in.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
];

/** Only for the platform that Bun runs on. It is small enough without `--trim`, which would slow its start by a tenth. */
const AHEAD_OF_TIME = ["--aot"];
/** Each dynamic import is a lazy chunk. */
export const BYTECODE = ["--bytecode", "--format=esm", "--splitting", "--trim"];
const MODE = process.env.RTK_BUILD === "bytecode" ? BYTECODE : AHEAD_OF_TIME;

export function npm(args, options = {}) {
  const [program, ...first] = process.env.npm_execpath ? [process.execPath, process.env.npm_execpath] : ["npm"];
  return execFileSync(program, [...first, ...args], { cwd: ROOT, stdio: ["ignore", "pipe", "inherit"], ...options });
}

/** Compiles entry points, the main one first, into an executable with the project's flags. */
export function compile(entries, outfile, mode = MODE) {
  const bun = path.join(ROOT, "node_modules/bun/bin/bun.exe");
  // For a global install from git, npm runs `prepare` without having installed the dependencies here.
  if (!fs.existsSync(bun)) npm(["ci", "--global=false", "--include=dev", "--ignore-scripts", `--prefix=${ROOT}`]);
  // Bun's own install script puts the executable in place, and npm may have been told to skip it.
  if (fs.statSync(bun).size < 1 << 20) execFileSync(process.execPath, ["install.js"], { cwd: path.join(bun, "../..") });
  execFileSync(bun, ["scripts/bundle-page.mjs"], { cwd: ROOT });
  const args = ["build", ...[entries].flat(), ...FLAGS, ...mode, `--outfile=${outfile}`];
  // The compiler's advice on patterns built at run time is shown only with a failure.
  const { status, stderr, error } = spawnSync(bun, args, { cwd: ROOT, encoding: "utf8" });
  if (status !== 0) throw error ?? new Error(`bun build failed:\n${stderr}`);
}

/** Builds dist/rtk. Compiling ahead of time is experimental in Bun, so that build is kept only if it works here. */
export function buildRtk() {
  if (MODE === AHEAD_OF_TIME) {
    try {
      buildAheadOfTime();
      return tryBinary(BINARY);
    } catch (error) {
      console.warn(
        `The ahead-of-time build failed here, so rtk is built as bytecode, which starts slower: ${error.message}`,
      );
    }
  }
  compile(ENTRIES, "dist/rtk", BYTECODE);
}

/** Where Bun can record a run, the code that starts rtk is laid out together, and so loads sooner. */
function buildAheadOfTime() {
  if (process.platform !== "linux") return compile(ENTRIES, "dist/rtk");
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rtk-build-"));
  try {
    // Not in the temporary folder, where programs may be forbidden to run.
    const recorder = path.join(ROOT, "dist/recorder");
    compile(ENTRIES, recorder, [...MODE, "--aot-record-order"]);
    const orders = train(recorder, folder);
    fs.rmSync(recorder);
    compile(ENTRIES, "dist/rtk", [...MODE, ...orders.map((order) => `--aot-order=${order}`)]);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
