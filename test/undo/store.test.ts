import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import {
  agentRuns,
  begin,
  expectRedo,
  expectUndo,
  filesHolding,
  prepared,
  REPOSITORY,
  STORE,
  stateOf,
  stepIds,
  stepsOf,
  storedFiles,
  undo,
} from "../support/backups.ts";
import { pruneAfter } from "../support/losses.ts";
import { has, RTK, sandbox } from "../support/sandbox.ts";

const payload = (box, hook_event_name, command) =>
  JSON.stringify({ hook_event_name, session_id: "s", cwd: box.cwd, tool_name: "Bash", tool_input: { command } });

test("unchanged content is stored once, for its owner alone, and clean files not at all", () => {
  const box = prepared(`${REPOSITORY}; echo same > one; echo same > two`);
  for (const n of [1, 2, 3]) agentRuns(box, `mkdir empty${n}`);
  expect([filesHolding(box, /^same\n$/).length, filesHolding(box, /^(one|two)\n$/)]).toEqual([1, []]);
  // Git's own object files keep their permissions, behind folders that only the owner can enter.
  expect(box.bash(`find ${STORE} -perm /077 ! -links 2 -o -perm /077 -type d`).stdout).toBe("");
});

test("a file that is rewritten with its old size and time is seen", () => {
  const box = prepared("echo one > f; touch -d 2020-01-01 f");
  agentRuns(box, 'node -e \'fs.writeFileSync("f", "two\\n")\'; touch -d 2020-01-01 f');
  expectUndo(box);
  expect(box.read("f")).toBe("one\n");
});

test("a large deletion is kept as links, and one that was written to since says so", () => {
  const box = prepared("mkdir many; for n in {1..201}; do echo $n > many/$n; done");
  box.bash("rtk save -- rm -r many; echo more >> many/1; rm -r many");
  expect(storedFiles(box, /held/)).toHaveLength(201);
  expect(undo(box)).toEqual({ status: 1, said: expect.stringContaining("so restored as last seen: many/1\n") });
});

test("a deletion that cannot be backed up is stopped, and the way on works", () => {
  const box = prepared("head -c 2M /dev/zero > big; echo s > small; echo old > other");
  box.write("~/.config/rtk/config.toml", "[undo]\nmax_megabytes = 1");
  agentRuns(box, "rm other");
  const { denied } = agentRuns(box, "cp small big");
  expect(denied).toMatch(/no backup could be made.*undo\.max_megabytes/);
  expect(denied).not.toContain("purge");
  expect(agentRuns(box, `cp small big ${/`(#.*)`/.exec(denied)[1]}`).status).toBe(0);
  expect(undo(box)).toEqual({ status: 1, said: expect.stringContaining("Not restored: big") });
});

describe("pruning", () => {
  // Random content takes a varying number of pieces, so these sizes leave some room on both sides of the quota.
  const restorable = (box, cwd = box.cwd) =>
    stepsOf(box, { cwd }).flatMap(({ id, command }) =>
      box.rtk(["undo", id, "--dry-run"], { cwd }).stdout.includes("Would undo") ? command : [],
    );
  const remove = (box, name, kilobytes, cwd = box.cwd) => {
    box.bash(`mkdir -p $(dirname ${name}); head -c ${kilobytes}K /dev/urandom > ${name}`, { cwd });
    agentRuns(box, `rm ${name}`, { cwd });
  };
  const limited = () => {
    const box = prepared(`${REPOSITORY}; mkdir ../other`);
    box.write("~/.config/rtk/config.toml", "[undo]\nmax_megabytes = 4");
    return box;
  };

  test("keeps what fits the project's own quota, and nothing past the age", () => {
    const box = limited();
    const other = box.path("../other");
    remove(box, "thesis", 1250, other);
    for (const name of ["f1", "f2", "f3"]) remove(box, name, 1250);
    expect([restorable(box), restorable(box, other)]).toEqual([["rm f3", "rm f2"], ["rm thesis"]]);
    expect(undo(box, stepIds(box)[2]).said).toContain("f1 (its copy has been cleared out)");
    expect(expectUndo(box, "--list")).toContain("cleared out: f1");
    pruneAfter(box, 8 * 24);
    expect(storedFiles(box, /content|steps\//)).toEqual([]);
  });

  test("drops build output before work, and keeps the newest deletion that could never fit", () => {
    const box = limited();
    remove(box, "work", 1250);
    for (const name of ["dist/a", "dist/b"]) remove(box, name, 1250);
    for (const name of ["older", "newer"]) remove(box, name, 17_000);
    pruneAfter(box, 2);
    expect(restorable(box)).toEqual(["rm newer", "rm dist/b", "rm work"]);
  });

  test("is started by a call once an hour has passed", async () => {
    const box = limited();
    remove(box, "old", 1);
    const [old] = stepIds(box);
    box.write("~/.config/rtk/config.toml", "[undo]\nmax_age_days = 1e-9");
    remove(box, "soon", 1);
    expect(stepIds(box)).toContain(old);
    fs.utimesSync(box.path(`${STORE}/pruned`), 0, 0);
    remove(box, "later", 1);
    while (storedFiles(box, new RegExp(old)).length > 0) await sleep(50);
    expect(stepIds(box)).not.toContain(old);
  });
});

const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", "/mnt"]).status === 0;

describe.runIf(canMount)("on small volumes", () => {
  /** Runs a script in a mount namespace of its own, in which one folder is a small, empty volume. */
  const onVolume = (box, folder, script, size = "2m") => {
    const setUp = `exec 2>&1; mount -t tmpfs -o size=${size} none ${folder}; mkdir -p ~ "$PWD"; cd "$PWD"`;
    return box.run("unshare", ["-rm", "bash", "-c", `${setUp}\n${script}`]).stdout;
  };
  const NO_OTHER_STORE = "export TMPDIR=~; mkdir -pm 700 /tmp/rtk-0; mount -t tmpfs -o ro none /tmp/rtk-0";
  const FILL = (folder) => `cat /dev/zero > ${folder}/fill 2>/dev/null`;
  const hook = (box, event, command) => `echo '${payload(box, event, command)}' | rtk hook claude`;
  const call = (box, command) =>
    `${hook(box, "PreToolUse", command)}; ${command}\n${hook(box, "PostToolUse", command)} > /dev/null`;

  test("a full disk stops a named deletion and no other call, and can be freed", () => {
    const box = sandbox();
    const script = `${NO_OTHER_STORE}; echo only > memo; ${call(box, "touch first")}; ${FILL("~")}
      rtk save -- rm memo && rm memo; cat memo; ${call(box, "touch second")}
      ${hook(box, "PreToolUse", "rm ~/fill")} | grep -c deny
      ${hook(box, "PreToolUse", "rm ~/fill # rtk:no-backup")}; rtk undo --purge; find ~ -name '*.part'`;
    expect(onVolume(box, box.home, script)).toMatch(
      /^rtk: did not run `rm memo`.*no space left.*\n.*\nonly\n1\nDeleted 1 step.*\n$/i,
    );
  });

  test("an undo that fills the disk loses nothing, and the next one finishes it", () => {
    const box = sandbox();
    const script = `head -c 900000 /dev/urandom | tee big > ~/original; echo new > new; ${call(box, "cp new big")}
      ${FILL(".")}; rtk undo; ls -A; cat big; rm fill; rtk undo > /dev/null; cmp big ~/original && echo same`;
    expect(onVolume(box, box.cwd, script)).toMatch(
      /Not restored: big \(.*no space left.*\n.*\nbig\nfill\nnew\nnew\nsame\n$/i,
    );
  });

  test("an undo changes nothing if it cannot save first", () => {
    const box = sandbox();
    const script = `${NO_OTHER_STORE}; echo old > memo; rtk save -- rm memo; echo new > memo; ${FILL("~")}; rtk undo; cat memo`;
    expect(onVolume(box, box.home, script)).toMatch(/^rtk: nothing was restored.*\nnew\n$/);
  });

  test.each([true, false])("a deletion larger than the free space comes back (its end reported: %s)", (isReported) => {
    const box = sandbox();
    const script = `mkdir data; for n in {1..12}; do head -c 1M /dev/urandom > data/$n; done; sum=$(cat data/* | cksum)
      ${isReported ? call(box, "rm -r data") : `${hook(box, "PreToolUse", "rm -r data")}; rm -r data`}
      rtk undo > /dev/null; [ "$(cat data/* | cksum)" = "$sum" ] && echo same`;
    expect(onVolume(box, box.root, script, "20m")).toBe("same\n");
  });
});

describe.runIf(has("strace"))("a process killed before any one of its changes to the disk", () => {
  const SETUP = "mkdir -p notes/in; echo a > notes/in/a; echo b > notes/b; ln -s b notes/link";
  const COMMAND = "rm -r notes; mkdir -p notes/b; echo new > notes/b/x; echo new > notes/in";
  const CALLS = [
    "rename,renameat,renameat2",
    "mkdir,mkdirat",
    "unlink,unlinkat,rmdir",
    "write,pwrite64,copy_file_range",
  ];

  /** Kills rtk at the first, second, ... call of each kind, until a run gets to its end. Gives the number of kills. */
  function killAtEach(args, prepare, check) {
    const box = prepared(SETUP);
    const { input, ...states } = prepare(box);
    box.bash("cp -a ~ ../home.0; cp -a . ../project.0");
    let kills = 0;
    for (const calls of CALLS) {
      for (let nth = 1, signal = "SIGKILL"; signal === "SIGKILL"; nth++, kills++) {
        box.bash("cd ..; rm -r home project; cp -a home.0 home; cp -a project.0 project");
        const names = calls.replaceAll(/\w+/g, "?$&");
        const inject = ["-o", "/dev/null", "-e", `trace=${names}`, "-e", `inject=${names}:signal=KILL:when=${nth}`];
        ({ signal } = box.run("strace", [...inject, RTK, ...args], { input }));
        check(box, states);
      }
    }
    return kills - CALLS.length;
  }

  test("loses nothing before a call", () => {
    const prepare = (box) => ({ before: stateOf(box), input: payload(box, "PreToolUse", COMMAND) });
    const check = (box, { before }) => {
      agentRuns(box, COMMAND);
      expectUndo(box);
      expect(stateOf(box)).toEqual(before);
    };
    expect(killAtEach(["hook", "claude"], prepare, check)).toBeGreaterThan(8);
  });

  test("loses nothing after a call", () => {
    const prepare = (box) => {
      const before = stateOf(box);
      begin(box, { tool_input: { command: COMMAND }, tool_use_id: undefined });
      box.bash(COMMAND);
      return { before, input: payload(box, "PostToolUse", COMMAND) };
    };
    const check = (box, { before }) => {
      expectUndo(box);
      expect(stateOf(box)).toEqual(before);
    };
    expect(killAtEach(["hook", "claude"], prepare, check)).toBeGreaterThan(4);
  });

  test("loses neither the old nor the new content in an undo, which the next one finishes", () => {
    const prepare = (box) => {
      const before = stateOf(box);
      agentRuns(box, COMMAND);
      return { before, after: stateOf(box) };
    };
    const check = (box, { before, after }) => {
      const [latest] = expectUndo(box, "--list").split("\n");
      if (!/rtk undo/.test(latest) || latest.endsWith("[unfinished]")) expectUndo(box);
      expect(stateOf(box)).toEqual(before);
      expectRedo(box);
      expect(stateOf(box)).toEqual(after);
    };
    expect(killAtEach(["undo"], prepare, check)).toBeGreaterThan(12);
  });
});
