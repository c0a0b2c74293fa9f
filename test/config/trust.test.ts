import fs from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

const FILTER = "schema_version = 1\n[filters.deploy]\nmatch_command = '^deploy'\nstrip_lines_matching = ['^step']\n";

function project() {
  const box = sandbox();
  box.tool("deploy", "seq -f 'step %g of the deployment' 50; echo finished");
  box.write(".rtk/filters.toml", FILTER);
  box.write("app/src/keep", "");
  const rewrite = (command, cwd = box.path("app/src")) =>
    box.hook("gemini", { hook_event_name: "BeforeTool", tool_name: "run_shell_command", cwd, tool_input: { command } })
      ?.updated_input.command;
  return { box, rewrite };
}

test("a project's filter counts from any subfolder, from rtk trust until it changes or is revoked", () => {
  const { box, rewrite } = project();
  const inside = { cwd: box.path("app/src") };
  expect(rewrite("deploy")).toBeUndefined();
  expect(box.rtk(["deploy"]).stdout).toContain("step 7 of");
  expect(box.rtk(["config"]).stdout).toContain("not trusted");

  expect(box.rtk(["trust"], inside).stdout).toContain("strip_lines_matching = ['^step']");
  expect(fs.statSync(box.path("~/.local/share/rtk/trust-v1.json")).mode & 0o777).toBe(0o600);
  expect(rewrite("deploy")).toBe("rtk deploy");
  fs.symlinkSync(box.cwd, box.path("~/link"));
  expect(rewrite("deploy", box.path("~/link/app"))).toBe("rtk deploy");
  const [, id] = /^finished\n\[50 lines left out\] rtk recall (\w+)\n$/.exec(box.rtk(["deploy"], inside).stdout);
  expect(box.rtk(["recall", id]).stdout).toContain("step 7 of");

  box.write(".rtk/filters.toml", `${FILTER}max_lines = 0\n`);
  expect(rewrite("deploy")).toBeUndefined();
  expect(box.rtk(["trust", "--list"]).stdout).toMatch(/^changed /);
  box.write(".rtk/filters.toml", FILTER);
  expect(rewrite("deploy")).toBe("rtk deploy");
  box.rtk(["trust", "--revoke"], inside);
  expect(rewrite("deploy")).toBeUndefined();
});

test("untrusted files have no effect, even broken ones nearer than a trusted one", () => {
  const { box, rewrite } = project();
  box.rtk(["trust"]);
  box.write(".rtk/config.toml", "exclude_commands = ['deploy']");
  box.write("app/.rtk/filters.toml", "broken = [");
  expect(rewrite("deploy")).toBe("rtk deploy");
});

test("a file with a fault is not trusted, and rtk config fails on it", () => {
  const { box } = project();
  box.write(".rtk/filters.toml", `${FILTER}[[tests.deploy]]\ninput = 'step 1'\nexpected = 'step 1'\n`);
  for (const command of ["trust", "config"]) {
    expect(box.rtk([command])).toMatchObject({ status: 1, stderr: expect.stringContaining("filters.toml:5: error") });
  }
  expect(box.rtk(["trust", "--list"]).stdout).toBe("Nothing is trusted.\n");
});

test("the user's own filters need no trust, as Windows saves them too", () => {
  const { box, rewrite } = project();
  box.write("~/.config/rtk/filters.toml", `\ufeff${FILTER.replaceAll("\n", "\r\n")}`);
  expect(rewrite("deploy")).toBe("rtk deploy");
  expect(box.rtk(["config"])).toMatchObject({ status: 0, stdout: expect.stringContaining("[filters.deploy]") });
});
