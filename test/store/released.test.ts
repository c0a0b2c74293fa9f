// The samples are a store and a config as a released rtk wrote them, with `@ROOT@` for their folder. Never edit one.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

function upgraded(version) {
  const box = sandbox();
  for (const [part, target] of Object.entries({ data: "~/.local/share/rtk", config: "~/.config/rtk" })) {
    const folder = path.join(import.meta.dirname, "samples", version, part);
    for (const name of fs.readdirSync(folder, { recursive: true })) {
      if (fs.statSync(path.join(folder, name)).isDirectory()) continue;
      const text = fs.readFileSync(path.join(folder, name), "latin1").replaceAll("@ROOT@", box.root);
      box.write(path.join(target, name), Buffer.from(text, "latin1"), 0o600);
    }
  }
  return box;
}

test("an output of version 1 is recalled whole", () => {
  expect(upgraded("version-1").rtk(["recall", "de6aff"]).stdout).toBe("waiting for the database\n".repeat(30));
});

test("a snapshot of version 1 brings back files, modes, links and empty folders", () => {
  const box = upgraded("version-1");
  expect(box.rtk(["undo", "--list"]).stdout).toMatch(/f6e5b2 .* git reset --hard\n.*\n5da62d .* rm -r notes\n/);
  expect(box.rtk(["undo", "5da62d"]).status).toBe(0);
  expect(box.read("notes/a.txt")).toBe("größe\n");
  expect(fs.statSync(box.path("notes/run.sh")).mode & 0o777).toBe(0o755);
  expect(fs.readlinkSync(box.path("notes/link"))).toBe("a.txt");
  expect(fs.readdirSync(box.path("notes/empty"))).toEqual([]);
});

test("a snapshot of version 1 brings back staged and unstaged work", () => {
  const box = upgraded("version-1");
  box.bash("git init -q && echo committed > tracked.txt && git add . && git commit -qm start");
  expect(box.rtk(["undo", "f6e5b2"]).status).toBe(0);
  expect(box.bash("git show :tracked.txt; cat tracked.txt").stdout).toBe("staged\nunstaged\n");
});

test("statistics of version 1 add up as they did", () => {
  const { commands } = JSON.parse(upgraded("version-1").rtk(["gain", "--format", "json"]).stdout);
  expect(commands).toMatchObject([{ label: "make", commands: 1, baseline: 180, shown: 28, saved: -28, recalls: 1 }]);
});

test("a config and a trusted project file of version 1 still count", () => {
  const box = upgraded("version-1");
  box.write(".rtk/config.toml", 'exclude_commands = ["curl"]\n');
  const { stdout } = box.rtk(["config"]);
  for (const line of ['route = "rewrite"', 'exclude_commands = [ "curl" ]', "max_age_days = 36500", "[filters.deploy]"])
    expect(stdout).toContain(line);
});
