import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { agentRuns, expectUndo, stateOf, stepIds, undo } from "../support/backups.ts";
import { replayed, RELEASED_STORE as STORE } from "../support/released-steps.ts";
import { has, RTK } from "../support/sandbox.ts";

const oldFiles = (box, pattern) =>
  box.bash(`find ${STORE}/steps-v1 -type f -path '${pattern}'`).stdout.trim().split("\n");

test("the old data goes, a hard link stays that link, and all is its owner's alone", () => {
  const { box } = replayed("hard-links");
  const { ino } = fs.statSync(oldFiles(box, "*/links/*")[0]);
  expectUndo(box, "--list");
  expect(box.exists(`${STORE}/steps-v1`)).toBe(false);
  expect(box.bash(`find ${STORE} -inum ${ino} -links 1 | wc -l; find ${STORE} -perm /077`).stdout).toBe("1\n");
  expect(box.rtk(["doctor", "--check-store"]).status).toBe(0);
});

test("a hook leaves finished steps to later, and ends an open call before the next begins", () => {
  const { box, states, ids } = replayed("open-call");
  agentRuns(box, "echo later > later");
  expect(stepIds(box).slice(1)).toEqual(ids);
  expectUndo(box, ids[0]);
  expect(box.bash("rm later").status).toBe(0);
  expect(stateOf(box)).toEqual(states[0]);
});

test("an open call takes back no tag, setting or flag that version 1 did not record", () => {
  const { box } = replayed("open-call");
  box.bash("git tag mine; git config core.editor ed; git update-index --assume-unchanged .gitignore");
  expectUndo(box);
  const kept = box.bash("git tag; git config core.editor; git ls-files -v .gitignore; cat .env");
  expect(kept.stdout).toBe("mine\ned\nh .gitignore\nKEY=1\n");
});

test("an old undo counts as one: the next goes further back, and a redo takes it back", () => {
  const { box, states } = replayed("undo");
  expectUndo(box);
  expect(stateOf(box)).toEqual(states[0]);
  for (const state of [states[1], states[2]]) {
    expect(box.rtk(["redo"]).status).toBe(0);
    expect(stateOf(box)).toEqual(state);
  }
});

test("an old step has its diff, without ignored files, and goes with the project when that is renamed", () => {
  const { box, ids } = replayed("shell");
  const { stdout } = box.rtk(["changes", ids[0]]);
  expect([stdout.includes("+bad"), stdout.includes("KEY=1")]).toEqual([true, false]);
  expect(box.bash("cd ..; mv project renamed; cd renamed; rtk undo > /dev/null && cat .env").stdout).toBe("KEY=1\n");
});

test("a damaged copy or step is named, and no older step is taken back in its place", () => {
  const { box } = replayed("write-tool");
  fs.truncateSync(oldFiles(box, "*/steps/*").sort().at(-1), 9);
  expect(undo(box)).toEqual({ status: 1, said: expect.stringContaining("damaged") });
  expect(box.read("a.txt")).toBe("written\n");

  const other = replayed("outside-git").box;
  fs.writeFileSync(
    oldFiles(other, "*/content/*").find((file) => other.read(file) === "b\n"),
    "x\n",
  );
  expect(undo(other)).toEqual({ status: 1, said: expect.stringMatching(/\bb\b.*damaged/) });
  expect([other.read("b"), other.read("notes/a")]).toEqual(["over\n", "a\n"]);
});

const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", "/mnt"]).status === 0;

describe.runIf(canMount)("with its store", () => {
  const inNamespace = (box, script) => box.run("unshare", ["-rm", "bash", "-c", `exec 2>&1\n${script}`]).stdout;
  const FULL = `cp -a ${STORE} ~/copy; mount -t tmpfs -o size=1m,mode=700 none ${STORE}; cp -a ~/copy/. ${STORE}
    cat /dev/zero > ${STORE}/fill 2> /dev/null`;
  const NO_OTHER_STORE = "mkdir -pm 700 /tmp/rtk-0; for f in /tmp/rtk-0 $TMPDIR; do mount -t tmpfs -o ro none $f; done";

  test.each(["reset", "hard-links", "open-call"])("read-only, a step restores, and is later there once: %s", (name) => {
    const { box, states, ids } = replayed(name);
    expect(inNamespace(box, `mount --bind -o ro ${STORE} ${STORE}; rtk undo; echo $?`)).toMatch(/\n0\n$/);
    expect(stateOf(box)).toEqual(states[0]);
    expect(stepIds(box).slice(1)).toEqual(ids);
    expect(box.exists(`${STORE}/steps-v1`)).toBe(false);
  });

  test("full, nothing is lost, and it goes on once there is room", () => {
    const { box, states } = replayed("reset");
    const said = inNamespace(box, `${FULL}; ${NO_OTHER_STORE}; rtk undo; echo $?; rm ${STORE}/fill; rtk undo; echo $?`);
    expect(said).toMatch(/^rtk: some steps of an earlier release are kept.*space.*\n1\n.*\n0\n$/is);
    expect(stateOf(box)).toEqual(states[0]);
  });

  test("full, --purge deletes the old data", () => {
    const { box } = replayed("reset");
    expect(
      inNamespace(box, `${FULL}; ${NO_OTHER_STORE}; rtk undo --purge > /dev/null 2>&1; ls ${STORE}`),
    ).not.toContain("steps-v1");
  });
});

test.runIf(has("strace")).each([
  ["reset", 2],
  ["open-call", 4],
])("a kill before a rename loses nothing: %s", (name, stride) => {
  const { box, states, ids } = replayed(name);
  box.bash(`cp -a ${STORE} ~/released`);
  const calls = "?rename,?renameat,?renameat2";
  let kills = 0;
  for (let signal = "SIGKILL"; signal === "SIGKILL"; kills++) {
    box.bash(`rm -r ${STORE}; cp -a ~/released ${STORE}`);
    const inject = ["-e", `trace=${calls}`, "-e", `inject=${calls}:signal=KILL:when=${kills * stride + 1}`];
    ({ signal } = box.run("strace", ["-o", "/dev/null", ...inject, RTK, "undo", "--prune"]));
    expect(stepIds(box)).toEqual(ids);
    expect(undo(box, "--dry-run"), `kill ${kills}`).toEqual({ status: 0, said: expect.stringContaining("+") });
  }
  expect(kills).toBeGreaterThan(2);
  expectUndo(box);
  expect(stateOf(box)).toEqual(states[0]);
});
