// Builds release/: an archive for each platform with checksums, the npm packages, the Claude plugin and the Gemini extension.
// Usage: release.mjs [--out DIR] [--only PLATFORM]...
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { writeAgentPackages } from "./agent-packages.mjs";
import { BINARY, BYTECODE, compile, ENTRIES, MANIFEST, npm, ROOT } from "./compile.mjs";
import { write } from "./files.mjs";
import { writeNotices } from "./notices.mjs";
import { writeNpmPackages } from "./npm-packages.mjs";
import { HOST, PLATFORMS } from "./platforms.mjs";

const { values: options } = parseArgs({
  options: { out: { type: "string" }, only: { type: "string", multiple: true } },
});
const names = PLATFORMS.map(({ name }) => name);
const unknown = options.only?.find((name) => !names.includes(name));
if (unknown) throw new Error(`unknown platform ${unknown}. Choose from: ${names.join(", ")}`);
const platforms = PLATFORMS.filter(({ name }) => options.only?.includes(name) ?? true);
const out = path.resolve(options.out ?? path.join(ROOT, "release"));
// What an earlier release left must not be published with this one.
if (!options.out) fs.rmSync(out, { recursive: true, force: true });
fs.mkdirSync(out, { recursive: true });

const staging = fs.mkdtempSync(path.join(out, "staging-"));
const binaries = new Map(platforms.map((platform) => [platform, build(platform)]));
const checksums = [...binaries].map(([platform, binary]) => archive(platform, path.dirname(binary)));
write(path.join(out, "SHA256SUMS"), checksums.join(""));
const packages = writeNpmPackages(path.join(out, "npm"), binaries);
writeAgentPackages(out, BINARY);
fs.rmSync(staging, { recursive: true });
console.log(`Written to ${out}. To publish, in this order:`);
for (const folder of packages) console.log(`  npm publish ${folder}`);

function build(platform) {
  console.log(platform.name);
  const binary = path.join(staging, platform.name, `rtk${platform.suffix}`);
  if (platform === HOST) fs.cpSync(BINARY, binary);
  else {
    const target = [`--target=bun-${platform.bunName}`, `--compile-executable-path=${runtimeFor(platform)}`];
    compile(ENTRIES, binary, [...BYTECODE, ...target]);
  }
  fs.chmodSync(binary, 0o755);
  return binary;
}

/** Bun's runtime for a platform, from its npm package: `bun build` would otherwise download it by itself. */
function runtimeFor({ bunName, suffix }) {
  const version = MANIFEST.devDependencies.bun;
  const folder = path.join(ROOT, ".cache", `bun-${version}-${bunName}`);
  const runtime = path.join(folder, "package/bin", `bun${suffix}`);
  if (!fs.existsSync(runtime)) {
    fs.mkdirSync(folder, { recursive: true });
    const spec = `@oven/bun-${bunName.replace("arm64", "aarch64")}@${version}`;
    const tarball = npm(["pack", spec, "--silent"], { cwd: folder, encoding: "utf8" }).trim();
    execFileSync("tar", ["-xzf", tarball], { cwd: folder });
    fs.rmSync(path.join(folder, tarball));
  }
  return runtime;
}

/** Packs a binary's folder, with the licences and the completions, and gives its line of SHA256SUMS. */
function archive({ name }, folder) {
  fs.copyFileSync(path.join(ROOT, "LICENSE"), path.join(folder, "LICENSE"));
  writeNotices(folder);
  for (const shell of ["bash", "zsh", "fish"])
    write(`${folder}/completions/rtk.${shell}`, execFileSync(BINARY, ["completions", shell], { encoding: "utf8" }));
  const file = path.join(out, `rtk-${name}.tar.gz`);
  execFileSync("tar", ["-czf", file, ...fs.readdirSync(folder)], { cwd: folder });
  return `${createHash("sha256").update(fs.readFileSync(file)).digest("hex")}  ${path.basename(file)}\n`;
}
