import fs from "node:fs";
import { expect, test } from "vitest";
import { PLATFORMS } from "../../scripts/platforms.mjs";
import { NOISY, NOISY_OUTPUT } from "../support/hooks.ts";
import { SYSTEM_PATH, sandbox } from "../support/sandbox.ts";
import { claudeEvent, RELEASE } from "./support.ts";

test("each platform has an archive that matches its checksum, and Windows has rtk.exe", () => {
  const box = sandbox();
  const { stdout } = box.run("sha256sum", ["-c", "SHA256SUMS"], { cwd: RELEASE });
  expect(stdout).toBe(PLATFORMS.map(({ name }) => `rtk-${name}.tar.gz: OK\n`).join(""));
  box.run("tar", ["-xzf", `${RELEASE}/rtk-win32-x64.tar.gz`]);
  expect(fs.readFileSync(box.path("rtk.exe")).subarray(0, 2).toString()).toBe("MZ");
});

/** Each gives the words that go before the binary. */
const STARTERS = {
  "linux-x64": () => "",
  "linux-arm64": () => "qemu-aarch64 -L /usr/aarch64-linux-gnu",
  "linux-x64-musl"(box) {
    const library = "-Wl,--whole-archive $(gcc -print-file-name=libstdc++.a) -Wl,--no-whole-archive -lgcc_eh -lgcc";
    const shim = `${import.meta.dirname}/musl-shim.c`;
    box.bash(`mkdir ~/lib; gcc -shared -fPIC -nostdlib -o ~/lib/libstdc++.so.6 ${shim} ${library}`);
    return `env LD_LIBRARY_PATH=${box.home}/lib`;
  },
};

test.each(Object.keys(STARTERS))("%s answers a hook, wraps a command and undoes a deletion", (platform) => {
  const box = sandbox();
  box.env.PATH = `${box.bin}:${SYSTEM_PATH}`;
  box.run("tar", ["-xzf", `${RELEASE}/rtk-${platform}.tar.gz`], { cwd: box.home });
  box.tool("rtk", `exec ${STARTERS[platform](box)} ${box.home}/rtk "$@"`);
  const hook = (event, command) => box.bash("rtk hook claude", { input: claudeEvent(box, event, command) }).stdout;

  expect(hook("PreToolUse", "git status")).toMatch(/"command":"\S*rtk git status"/);

  box.tool("check", `${NOISY}; exit 3`);
  const { status, stdout } = box.bash("rtk check");
  expect([status, stdout.length < NOISY_OUTPUT.length / 2]).toEqual([3, true]);
  expect(box.bash(/rtk recall \w+/.exec(stdout)[0]).stdout).toBe(NOISY_OUTPUT);

  box.bash("git init -q; git commit -q --allow-empty -m start");
  box.write("notes/plan.txt", "never committed");
  hook("PreToolUse", "rm -r notes");
  box.bash("rm -r notes");
  hook("PostToolUse", "rm -r notes");
  expect(box.bash("rtk undo").status).toBe(0);
  expect(box.read("notes/plan.txt")).toBe("never committed");
});
