import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { prepared, snapshotIds, stateOf } from "../support/backups.ts";
import { has, RTK, sandbox } from "../support/sandbox.ts";

const AREA = "~/.local/share/rtk/snapshots-v1";
const stored = (box) => fs.readdirSync(box.path(AREA)).map((name) => box.path(`${AREA}/${name}`));
const saved = (box, line) =>
  expect(box.bash(`rtk save -- ${line} && ${line}`)).toMatchObject({ status: 0, stdout: "" });

describe("rtk undo", () => {
  test("saves what it overwrites, so that it can be undone", () => {
    const box = prepared("echo old > memo; mkdir box; echo old > box/in");
    saved(box, "rm -r memo box");
    box.bash("mkdir memo; echo new > memo/in; echo new > box");
    const between = stateOf(box);
    expect(box.rtk(["undo"]).stdout).toMatch(
      /^Undid `rm -r memo box`: restored 2 files \(memo, box\/in\)\.\n`rtk undo \w{6}`/,
    );
    expect([box.read("memo"), box.read("box/in")]).toEqual(["old\n", "old\n"]);
    box.rtk(["undo"]);
    expect(stateOf(box)).toEqual(between);
  });

  test("lists, restores and purges this project's snapshots only", () => {
    const box = prepared("echo a > a; echo hunter2 > $'b\\n\\e'; mkdir ../other; echo c > ../other/c");
    saved(box, "rm a");
    saved(box, "rm b*");
    box.bash("cd ../other; rtk save -- rm c && rm c");
    const list = box.rtk(["undo", "--list"]).stdout;
    expect(list).toMatch(
      /^\w{6} {2}\d{4}-\d\d-\d\d \d\d:\d\d:\d\d {2}rm .*\n +1 file \(b\\n\\x1b\)\n\w{6} .* rm a\n +1 file \(a\)\n$/,
    );
    box.rtk(["undo", snapshotIds(box)[1]]);
    expect(fs.readdirSync(box.cwd)).toEqual(["a"]);
    expect(box.rtk(["undo", "--purge"]).stdout).toBe("Deleted 3 snapshots.\n");
    expect(box.bash("grep -r hunter2 ~").stdout).toBe("");
    expect(box.rtk(["undo"])).toMatchObject({ status: 1, stderr: expect.stringContaining("--list --all") });
    expect(box.rtk(["undo", "--list", "--all"]).stdout).toContain("rm c");
    expect(box.rtk(["undo", "../x"]).stderr).toContain("no snapshot has the id");
  });

  test("names a damaged snapshot and restores no other in its place", () => {
    const box = prepared("echo a > a; echo b > b");
    saved(box, "rm a");
    saved(box, "rm b");
    fs.truncateSync(`${stored(box).sort().at(-1)}/about.json`, 5);
    expect(box.rtk(["undo"])).toMatchObject({ status: 1, stderr: expect.stringContaining("damaged") });
    expect(fs.readdirSync(box.cwd)).toEqual([]);
  });
});

describe("the store", () => {
  test("links only a file that nothing can write to afterwards, and is the owner's alone", () => {
    const box = prepared("for name in sole shared target source; do echo $name > $name; done; ln shared twin");
    const inodes = ["sole", "shared", "target"].map((name) => fs.statSync(box.path(name)).ino);
    for (const line of ["rm sole", "rm shared", "cp source target"]) saved(box, line);
    const folders = stored(box).sort();
    expect(folders.map((folder, at) => fs.statSync(`${folder}/0/0`).ino === inodes[at])).toEqual([true, false, false]);
    for (const folder of [box.path(AREA), ...folders]) expect(fs.statSync(folder).mode & 0o777).toBe(0o700);
    box.bash(
      `echo changed > twin; rtk undo ${snapshotIds(box).join(" ")}; echo changed > sole; rtk undo ${snapshotIds(box).at(-1)}`,
    );
    expect(["sole", "shared", "target"].map(box.read)).toEqual(["sole\n", "shared\n", "target\n"]);
  });

  test("says so if a linked file outlived its deletion and was written to", () => {
    const box = prepared("echo one > memo");
    box.bash("rtk save -- rm memo; echo two >> memo; rm memo");
    expect(box.rtk(["undo"]).stdout).toContain("Written to after the backup, so restored as last seen: memo");
  });

  test("skips what can be regenerated, as configured", () => {
    const setup = "mkdir -p app/{node_modules,target,out}; touch app/{node_modules/m,target/CACHEDIR.TAG,out/o,main}";
    const restored = (config) => {
      const box = prepared(setup);
      box.write("~/.config/rtk/config.toml", config);
      saved(box, "rm -r app");
      return [box.rtk(["undo"]).stdout.includes("regenerate"), ...fs.readdirSync(box.path("app"))];
    };
    expect(restored("")).toEqual([true, "main", "out"]);
    expect(restored('[undo]\nskip = ["out"]')).toEqual([true, "main"]);
    expect(restored("[undo]\nskip_caches = false")).toEqual([false, "main", "node_modules", "out", "target"]);
  });

  test("keeps snapshots by age and total size, and all of the last hour", () => {
    const box = prepared("for n in 1 2 3 4 5 6; do head -c 400000 /dev/zero > f$n; done");
    box.write("~/.config/rtk/config.toml", "[undo]\nmax_megabytes = 1");
    const commands = () => box.rtk(["undo", "--list"]).stdout.match(/rm f\d/g);
    const age = (folder, hours) =>
      fs.renameSync(
        folder,
        folder.replace(/\d{16}(?=-)/, (time) => Number(time) - hours * 3_600_000_000),
      );
    for (const n of [1, 2, 3, 4]) saved(box, `rm f${n}`);
    expect(commands()).toHaveLength(4);
    for (const folder of stored(box)) age(folder, 2);
    saved(box, "rm f5");
    expect(commands()).toEqual(["rm f5", "rm f4"]);
    for (const folder of stored(box)) age(folder, 8 * 24);
    saved(box, "rm f6");
    expect(commands()).toEqual(["rm f6"]);
  });

  test("moves into .git when the usual place is unusable, and elsewhere when the command deletes that", () => {
    const box = prepared("git init -q; echo a > a; echo b > b; touch ~/.local");
    saved(box, "rm a");
    expect([box.exists(".git/rtk"), box.bash("git status -s --ignored").stdout]).toEqual([true, "?? b\n"]);
    saved(box, "rm -rf .git b");
    box.rtk(["undo"]);
    box.rtk(["undo", snapshotIds(box).at(-1)]);
    expect([box.read("a"), box.read("b")]).toEqual(["a\n", "b\n"]);
  });
});

test("save refuses expanded arguments that the guard denies", () => {
  const box = prepared("touch ~/kept");
  const options = { input: `${box.home}\n`, env: { RTK_SAFE_COMMANDS: "0" } };
  for (const argv of [
    ["rm", "-rf", box.home],
    ["xargs", "rm", "-r"],
  ]) {
    expect(box.rtk(["save", "--", ...argv], options)).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining("rtk denied"),
    });
  }
});

test("for an agent that cannot rewrite, the hook takes the snapshot", () => {
  const box = prepared("mkdir in; touch in/a.md in/b.md in/.c.md 'in/[x]' old new");
  const before = stateOf(box);
  const command = "cd in && rm *.md '[x]' $(echo absent) -f; D=..; mv $D/new $D/old";
  expect(
    box.hook("windsurf", { agent_action_name: "pre_run_command", tool_info: { command_line: command, cwd: box.cwd } }),
  ).toBeUndefined();
  box.bash(command);
  expect(box.rtk(["undo"]).stdout).toContain("5 files");
  expect(stateOf(box)).toEqual(before);
});

const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", "/mnt"]).status === 0;

describe.runIf(canMount)("on small volumes", () => {
  /** Runs a script in a mount namespace of its own, in which each of these folders is a small, empty volume. */
  const onVolumes = (box, folders, script) => {
    const mounts = folders.map((folder) => `mount -t tmpfs -o size=2m none ${folder}`).join("; ");
    return box.run("unshare", ["-rm", "bash", "-c", `exec 2>&1; ${mounts}; cd "$PWD"\n${script}`]).stdout;
  };
  const NO_OTHER_STORE = "export TMPDIR=~; mkdir -pm 700 /tmp/rtk-0; mount -t tmpfs -o ro none /tmp/rtk-0";
  const FILL = (folder) => `cat /dev/zero > ${folder}/fill 2>/dev/null`;

  test("a full disk stops the command and leaves nothing behind", () => {
    const box = sandbox();
    const script = `${NO_OTHER_STORE}; echo only > memo; ${FILL("~")}
      rtk save -- rm memo && rm memo; cat memo; find ~ -name '*.part'`;
    expect(onVolumes(box, [box.home], script)).toMatch(/^rtk: did not run `rm memo`.*no space left.*\n.*\nonly\n$/i);
  });

  test("an undo that fills the disk loses nothing, and can be run again", () => {
    const box = sandbox();
    const script = `head -c 900000 /dev/urandom | tee big > ~/original; echo new > new
      rtk save -- cp new big && cp new big; id=$(rtk undo --list | head -c 6); ${FILL(".")}
      rtk undo; ls -A; cat big; rm fill; rtk undo $id > /dev/null; cmp big ~/original && echo same`;
    expect(onVolumes(box, [box.cwd], script)).toMatch(
      /stopped part way: .*no space left.*\n.*\nbig\nfill\nnew\nnew\nsame\n$/i,
    );
  });

  test("an undo changes nothing if it cannot save first", () => {
    const box = sandbox();
    const script = `${NO_OTHER_STORE}; echo old > memo; rtk save -- rm memo; echo new > memo; ${FILL("~")}; rtk undo; cat memo`;
    expect(onVolumes(box, [box.home], script)).toMatch(/^rtk: nothing was restored.*\nnew\n$/);
  });

  test("many files on another volume are linked into the project's .git", () => {
    const box = sandbox();
    const script = `git init -q --template=; mkdir many; touch many/{1..300}; rtk save -- rm -r many
      stat -c %h many/1; rm -r many; git status -s; rtk undo > /dev/null; ls many | wc -l`;
    expect(onVolumes(box, [box.cwd], script)).toBe("2\n300\n");
  });
});

describe.runIf(has("strace"))("a process killed before any one of its changes to the disk", () => {
  const SETUP = "mkdir -p notes/in; echo a > notes/in/a; echo b > notes/b; ln notes/b notes/twin; ln -s b notes/link";
  const CALLS = [
    "link,linkat",
    "rename,renameat,renameat2",
    "mkdir,mkdirat",
    "unlink,unlinkat,rmdir",
    "chmod,fchmodat",
    "write,pwrite64",
    "ioctl,copy_file_range",
  ];

  /** Kills rtk at the first, second, ... call of a kind, until a run gets to its end. */
  function killAtEach(calls, args, prepare, check) {
    for (let nth = 1; ; nth++) {
      const box = prepared(SETUP);
      const context = prepare(box);
      const names = calls.replaceAll(/\w+/g, "?$&");
      const inject = ["-o", "/dev/null", "-e", `trace=${names}`, "-e", `inject=${names}:signal=KILL:when=${nth}`];
      const { signal, status, stderr } = box.run("strace", [...inject, RTK, ...args]);
      check(box, context);
      if (signal === "SIGKILL") continue;
      expect(status, stderr).toBe(0);
      return nth - 1;
    }
  }

  test("loses nothing in a save", () => {
    const check = (box, before) => {
      expect(stateOf(box)).toEqual(before);
      // A snapshot that can be seen is whole.
      if (snapshotIds(box).length === 0) box.rtk(["save", "--", "rm", "-r", "notes"]);
      box.bash("rm -r notes; rtk undo");
      expect(stateOf(box)).toEqual(before);
    };
    const kills = CALLS.map((calls) => killAtEach(calls, ["save", "--", "rm", "-r", "notes"], stateOf, check));
    expect(kills.reduce((sum, count) => sum + count)).toBeGreaterThan(8);
  });

  test("loses neither the old nor the new content in an undo", { timeout: 180_000 }, () => {
    const prepare = (box) => {
      const old = stateOf(box);
      box.bash("rtk save -- rm -r notes && rm -r notes; mkdir -p notes/b; echo new > notes/b/x; echo new > notes/in");
      return { old, recent: stateOf(box), id: snapshotIds(box)[0] };
    };
    const withoutParts = ({ files }) => files.filter((file) => !file.includes(".part"));
    const check = (box, { old, recent, id }) => {
      const [latest] = snapshotIds(box);
      if (latest !== id) box.rtk(["undo", latest]);
      expect(withoutParts(stateOf(box))).toEqual(recent.files);
      box.rtk(["undo", id]);
      expect(stateOf(box)).toEqual(old);
    };
    const kills = CALLS.map((calls) => killAtEach(calls, ["undo"], prepare, check));
    expect(kills.reduce((sum, count) => sum + count)).toBeGreaterThan(15);
  });
});
