import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { MANIFEST } from "../../scripts/compile.mjs";
import { writeNpmPackages } from "../../scripts/npm-packages.mjs";
import { HOST, PLATFORMS } from "../../scripts/platforms.mjs";
import { ROOT, SYSTEM_PATH, sandbox } from "../support/sandbox.ts";
import { claudeEvent, RELEASE, TOOLS } from "./support.ts";

const NPM_12 = `${TOOLS}/conda/bin/node ${TOOLS}/node_modules/npm/bin/npm-cli.js`;
const PNPM = `${TOOLS}/node_modules/.bin/pnpm`;

/** A real registry on loopback, with no other behind it. Gives the npm settings that use it. */
async function startRegistry(box) {
  const probe = net.createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const address = `127.0.0.1:${probe.address().port}`;
  probe.close();
  const packages = { "**": { access: "$all", publish: "$all" } };
  const auth = { htpasswd: { file: "./users" } };
  box.write("registry.yaml", JSON.stringify({ storage: "./storage", max_body_size: "200mb", auth, packages }));
  const args = ["--config", box.path("registry.yaml"), "--listen", address];
  const server = box.start(`${TOOLS}/node_modules/.bin/verdaccio`, args, { stdio: "ignore" });
  onTestFinished(() => server.kill());
  await vi.waitFor(() => fetch(`http://${address}/-/ping`), { timeout: 60_000, interval: 250 });
  return `registry=http://${address}/\n//${address}/:_authToken=none\nignore-scripts=true\naudit=false\n`;
}

function succeed(box, line, options) {
  const { status, stdout } = box.bash(line, { timeout: 300_000, ...options });
  expect(status, stdout).toBe(0);
  return stdout;
}

function user(settings) {
  const box = sandbox();
  const bin = `${box.home}/global/bin`;
  box.write("~/.npmrc", `${settings}prefix=${box.home}/global\n`);
  Object.assign(box.env, { PATH: `${bin}:${SYSTEM_PATH}`, PNPM_HOME: bin });
  return box;
}

function hookAnswers(box, env) {
  const [{ command }] = JSON.parse(box.read("~/.claude/settings.json")).hooks.PreToolUse[0].hooks;
  const input = claudeEvent(box, "PreToolUse", "git status");
  return box.run("/bin/sh", ["-c", command], { input, env }).stdout.includes("rtk git status");
}

test("published packages install with scripts off, register the native binary, and survive an update", async () => {
  const publisher = sandbox();
  const settings = await startRegistry(publisher);
  publisher.write("~/.npmrc", settings);
  for (const { name } of [...PLATFORMS, { name: "main" }]) succeed(publisher, `npm publish ${RELEASE}/npm/${name}`);

  const users = ["npm", NPM_12, PNPM].map((manager) => ({ manager, box: user(settings) }));
  for (const { manager, box } of users) {
    succeed(box, `${manager} install -g ${MANIFEST.name} && rtk init && rtk doctor`);
    expect(box.bash("find ~/global -type f -name 'rtk*' -size +1M").stdout).toMatch(/^\S*linux-x64\/bin\/rtk\n$/);
    expect(hookAnswers(box, { PATH: "/no/node/here" }), manager).toBe(true);
  }

  const binaries = new Map([[HOST, `${RELEASE}/npm/${HOST.name}/bin/rtk`]]);
  for (const folder of writeNpmPackages(publisher.path("next"), binaries, "99.0.0"))
    succeed(publisher, `npm publish ${folder}`);
  for (const { manager, box } of users) {
    succeed(box, `${manager} install -g ${MANIFEST.name}@99.0.0`);
    expect(hookAnswers(box), manager).toBe(true);
    succeed(box, `rtk doctor && rtk uninstall && ${manager} uninstall -g ${MANIFEST.name}`);
    expect([box.exists("~/.claude"), box.exists("~/global/bin/rtk")]).toEqual([false, false]);
  }
});

test("npm 12 installs the native binary from a git URL", () => {
  const box = sandbox();
  // The build needs the public registry, and so the caller's npm settings.
  const env = { ...process.env, PATH: `${TOOLS}/conda/bin:${SYSTEM_PATH}`, RTK_BUILD: "bytecode" };
  succeed(box, `git clone -q ${ROOT} clone`);
  succeed(box, `${NPM_12} install -g --prefix global --allow-git=all git+file://${box.path("clone")}`, { env });
  expect(fs.readFileSync(box.path("global/bin/rtk")).subarray(1, 4).toString()).toBe("ELF");
});
