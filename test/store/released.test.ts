// The samples are a store and a config as a released rtk wrote them, with `@ROOT@` for their folder. Never edit one.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { expectUndo, prepared, stateOf, treeOf } from "../support/backups.ts";
import { claudeRuns, NOISY } from "../support/hooks.ts";
import { has, ROOT, RTK, sandbox } from "../support/sandbox.ts";

const SAMPLES = path.join(import.meta.dirname, "samples");

function unpack(box, sample, target) {
  const folder = path.join(SAMPLES, sample);
  for (const name of fs.readdirSync(folder, { recursive: true })) {
    if (fs.statSync(path.join(folder, name)).isDirectory()) continue;
    const text = fs.readFileSync(path.join(folder, name), "latin1").replaceAll("@ROOT@", box.root);
    box.write(path.join(target, name), Buffer.from(text, "latin1"), 0o600);
  }
  // A saved file that names the folder has changed its size with it.
  for (const name of fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith("/contents.json"))) {
    const file = box.path(path.join(target, name));
    const contents = JSON.parse(box.read(file));
    for (const [index, entry] of contents.entries.entries()) {
      if (entry.kind === "file") entry.size = fs.statSync(path.join(file, `../0/${index}`)).size;
    }
    box.write(file, JSON.stringify(contents));
  }
}

function upgraded(version) {
  const box = sandbox();
  unpack(box, `${version}/data`, "~/.local/share/rtk");
  unpack(box, `${version}/config`, "~/.config/rtk");
  return box;
}

/** A home after `rtk init --with inbox --with memory`, a session's start and an `rtk send`. */
function installed() {
  const box = sandbox();
  unpack(box, "version-1-install/after", "~");
  fs.symlinkSync(RTK, path.join(box.bin, "rtk"));
  // A receipt's folder is named after the path of its file.
  const receipts = box.path("~/.local/share/rtk/installs-v1");
  for (const name of fs.readdirSync(receipts)) {
    const file = JSON.parse(box.read(path.join(receipts, name, "receipt.json"))).path;
    const key = createHash("sha256").update(file).digest("hex").slice(0, 16);
    fs.renameSync(path.join(receipts, name), path.join(receipts, key));
  }
  const load = "new (require('bun:sqlite').Database)('inbox.db').run(await Bun.file('inbox.db.sql').text())";
  box.run(path.join(ROOT, "node_modules/.bin/bun"), ["-e", load], { cwd: box.path("~/.local/share/rtk/inbox-v1") });
  return box;
}

test("an output of version 1 is recalled whole", () => {
  expect(upgraded("version-1").rtk(["recall", "de6aff"]).stdout).toBe("waiting for the database\n".repeat(30));
});

test("a snapshot of version 1 brings back files, modes, links and empty folders", () => {
  const box = upgraded("version-1");
  expect(box.rtk(["undo", "--list"]).stdout).toMatch(/f6e5b2 .* git reset --hard .*\n5da62d .* rm -r notes /);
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

test("a snapshot of version 1 in the repository's own folder restores too", () => {
  const box = prepared("git init -q");
  unpack(box, "version-1/data/snapshots-v1", ".git/rtk/snapshots-v1");
  expectUndo(box, "5da62d");
  expect([box.read("notes/a.txt"), box.exists(".git/rtk")]).toEqual(["größe\n", false]);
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

const SNAPSHOTS = Object.entries(JSON.parse(fs.readFileSync(path.join(SAMPLES, "version-1-snapshots.json"), "utf8")));
const REPOSITORY = "repo() { git init -q -b main; echo first > a; git add a; git commit -qm first; }";

test.each(SNAPSHOTS)("a snapshot of version 1 takes back: %s", (kind, [setup, command]) => {
  const box = prepared(`${REPOSITORY}\n${setup}`);
  const before = stateOf(box);
  box.bash(`${command}; git reflog expire --expire-unreachable=now --all; git prune`);
  expect(stateOf(box)).not.toEqual(before);
  unpack(box, `version-1-snapshots/${kind}/data`, "~/.local/share/rtk");
  const undo = box.rtk(["undo"]);
  expect(undo.status, undo.stdout + undo.stderr).toBe(0);
  expect(stateOf(box)).toEqual(before);
});

test.each([[[]], [[["init"]]]])("a set-up of version 1 uninstalls to the original bytes, after %j", (commands) => {
  const [box, original] = [installed(), sandbox()];
  unpack(original, "version-1-install/before", "~");
  for (const args of [...commands, ["init", "--uninstall"]]) expect(box.rtk(args).status).toBe(0);
  for (const folder of ["~/.claude", "~/.gemini"])
    expect(treeOf(box.path(folder)).sort()).toEqual(treeOf(original.path(folder)).sort());
});

test("a message in an inbox of version 1 is delivered", () => {
  const box = installed();
  const answer = box.hook("claude", { hook_event_name: "Stop", session_id: "s1", cwd: box.cwd });
  expect(answer.reason).toContain("staging is back up");
});

test.each(["bash", "zsh"].filter(has))("a session that began under version 1 goes on compacting in %s", (shell) => {
  const box = installed();
  box.tool("make", `${NOISY}; exit 3`);
  expect(claudeRuns(box, "make", { session_id: "s1" })).toBe("make");
  const { stdout, status } = box.run(shell, ["-c", `exec 2>&1\n${box.read("~/session.sh")}eval 'make'`]);
  expect(stdout).toContain("rtk recall");
  expect(status).toBe(3);
});
