// Builds release/: a binary for each platform, completions, the Claude plugin, the Gemini extension and checksums.
// Usage: release.mjs [--out DIR] [--only TARGET]...
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { writeAgentPackages } from "./agent-packages.mjs";
import { BYTECODE, compile, npm, ROOT } from "./compile.mjs";

const TARGETS = [
  "linux-x64",
  "linux-arm64",
  "linux-x64-musl",
  "linux-arm64-musl",
  "darwin-x64",
  "darwin-arm64",
  "windows-x64",
];
const { values: options } = parseArgs({
  options: { out: { type: "string" }, only: { type: "string", multiple: true } },
});
const out = path.resolve(options.out ?? path.join(ROOT, "release"));
const binary = path.join(ROOT, "dist/rtk");
const isMusl = process.platform === "linux" && !process.report.getReport().header.glibcVersionRuntime;
const HOST = `${process.platform}-${process.arch}${isMusl ? "-musl" : ""}`;
const bunVersion = JSON.parse(fs.readFileSync(path.join(ROOT, "package.json"), "utf8")).devDependencies.bun;

/** Bun's runtime for a platform, from its npm package: `bun build` would otherwise download it by itself. */
function runtimeFor(target) {
  const folder = path.join(ROOT, ".cache", `bun-${bunVersion}-${target}`);
  const runtime = path.join(folder, "package/bin", target.startsWith("windows") ? "bun.exe" : "bun");
  if (!fs.existsSync(runtime)) {
    fs.mkdirSync(folder, { recursive: true });
    const spec = `@oven/bun-${target.replace("arm64", "aarch64")}@${bunVersion}`;
    const tarball = npm(["pack", spec, "--silent"], { cwd: folder, encoding: "utf8" }).trim();
    execFileSync("tar", ["-xzf", tarball], { cwd: folder });
    fs.rmSync(path.join(folder, tarball));
  }
  return runtime;
}

fs.mkdirSync(out, { recursive: true });
const files = (options.only ?? TARGETS).map((target) => {
  const name = `rtk-${target}${target.startsWith("windows") ? ".exe" : ""}`;
  if (target === HOST) fs.copyFileSync(binary, path.join(out, name));
  else
    compile("src/main.ts", path.join(out, name), [
      ...BYTECODE,
      `--target=bun-${target}`,
      `--compile-executable-path=${runtimeFor(target)}`,
    ]);
  console.log(name);
  return name;
});

const home = fs.mkdtempSync(path.join(os.tmpdir(), "rtk-release-"));
const rtk = (...args) => execFileSync(binary, args, { env: { HOME: home, PATH: "/usr/bin:/bin" } });
rtk("init");
writeAgentPackages(out, binary, home);
for (const shell of ["bash", "zsh", "fish"]) {
  fs.writeFileSync(path.join(out, `rtk.${shell}`), rtk("completions", shell));
  files.push(`rtk.${shell}`);
}
fs.rmSync(home, { recursive: true });

const sha256 = (name) =>
  createHash("sha256")
    .update(fs.readFileSync(path.join(out, name)))
    .digest("hex");
fs.writeFileSync(path.join(out, "SHA256SUMS"), files.map((name) => `${sha256(name)}  ${name}\n`).join(""));
console.log(`release written to ${out}`);
