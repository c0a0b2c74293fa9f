#!/usr/bin/env node
// The npm package's `rtk`: starts the binary of this platform's package. `rtk init` registers that binary, not this file.
const { spawn } = require("node:child_process");
const { isatty } = require("node:tty");
const { name } = require("../package.json");

const { platform, arch } = process;
const isMusl = platform === "linux" && !process.report.getReport().header.glibcVersionRuntime;
const ownPackage = `${name}-${platform}-${arch}${isMusl ? "-musl" : ""}`;

function fail(reason) {
  console.error(`rtk: ${reason}`);
  process.exit(127);
}

function findBinary() {
  try {
    return require.resolve(`${ownPackage}/bin/rtk${platform === "win32" ? ".exe" : ""}`);
  } catch {
    fail(`${ownPackage} is missing. If rtk has this platform, install ${name} again with optional dependencies.`);
  }
}

const binary = findBinary();
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
child.on("error", ({ code }) => fail(`cannot start ${binary}: ${code}`));

for (const signal of ["SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT"]) {
  // A terminal sends its keys' signals to the child itself.
  const isKey = /INT|QUIT/.test(signal) && [0, 1, 2].some(isatty);
  process.on(signal, () => isKey || child.kill(signal));
}

child.on("exit", (status, signal) => {
  process.exitCode = status ?? 128 + require("node:os").constants.signals[signal];
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
});
