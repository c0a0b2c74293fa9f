import { describe, expect, test } from "vitest";
import { NOISY, NOISY_OUTPUT } from "../support/hooks.ts";
import { has, ROOT, sandbox } from "../support/sandbox.ts";

const SECRET = "hunter2hunter2";
const filesWith = (box, text) => box.run("grep", ["-rlF", text, box.home, box.tmp]).stdout;

describe("outputs.exclude", () => {
  function project() {
    const box = sandbox();
    box.write("~/.config/rtk/config.toml", '[outputs]\nexclude = ["vault read"]\n');
    box.tool("vault", `echo ${SECRET}; ${NOISY}`);
    box.rtk(["init", "--agent", "opencode", "--with", "memory", "--with", "inbox"]);
    return box;
  }

  test("keeps a listed command's output whole and off the disk", () => {
    const box = project();
    expect(box.bash("rtk timeout 9 vault read db").stdout).toBe(`${SECRET}\n${NOISY_OUTPUT}`);
    expect(box.rtk(["bg", "--", "sh", "-c", "vault read db"]).stderr).toContain("outputs.exclude");
    expect(filesWith(box, SECRET)).toBe("");
    box.bash("rtk vault status");
    expect(filesWith(box, SECRET)).toContain("outputs-v1");
  });

  test.each(["vault read db && npm test", "echo $(vault read db); npm test", "vault read db | npx vitest run"])(
    "covers all of %s",
    (command) => {
      const box = project();
      const finished = (line) => ({
        input: { tool: "bash", args: { command: line } },
        output: { output: `${SECRET}\n${NOISY_OUTPUT}`, metadata: { exit: 1 } },
      });
      expect(box.rtk(["rewrite", command]).status).toBe(1);
      expect(box.hook("opencode", finished(command))?.output).toBeUndefined();
      expect(filesWith(box, SECRET)).toBe("");
      box.hook("opencode", finished(command.replace("read", "list")));
      expect(filesWith(box, SECRET)).toContain("outputs-v1");
    },
  );
});

test("the memory keeps a failing command without its credentials", () => {
  const box = sandbox();
  box.rtk(["init", "--claude", "--with", "memory"]);
  box.tool("pytest", "exit 1");
  box.rtk(["pytest", `--db=postgres://app:${SECRET}@db/shop`]);
  expect(box.rtk(["learn", "--show"]).stdout).toContain("pytest --db=postgres://app:***@db/shop");
  expect(filesWith(box, SECRET)).toBe("");
});

describe.skipIf(!has("bwrap"))("rtk purge", () => {
  /** With a /tmp of its own, since the real one may hold the store of whoever runs the tests. */
  function isolated(box, script, mounts = []) {
    const shared = [box.root, ROOT].flatMap((folder) => ["--bind", folder, folder]);
    const view = ["--dev-bind", "/", "/", "--tmpfs", "/tmp", ...shared, ...mounts];
    return box.run("bwrap", [...view, "bash", "-ec", `exec 2>&1\n${script}`]).stdout;
  }

  test("empties every store, whatever its folders are called, and leaves what is not rtk's", () => {
    const box = sandbox();
    box.rtk(["init", "--with", "inbox"]);
    const data = "~/.local/share/rtk";
    const stores = [data, `${box.tmp}/rtk-${process.getuid()}`, ".git/rtk"];
    const ours = [...stores.map((store) => `${store}/of-a-later-release/a/b`), "~/.gemini/tmp/shop/rtk/1.txt"];
    for (const file of [...ours, `${data}/trust-v1.json`]) box.write(file, SECRET);
    for (const file of [`${data}/history.db`, `${data}/tee/1.log`, "~/elsewhere/file"]) box.write(file, "theirs");
    const said = isolated(
      box,
      `ln -s ~/elsewhere ${data}/linked-v1; mkdir -p /tmp/rtk-$UID/outputs-v1; rtk bg -- sleep 303
      rtk purge --dry-run | grep -c 'would delete.*later'; rtk purge; ls -A /tmp/rtk-$UID ${data}; rtk purge`,
    );
    expect(said).toMatch(/^3\nstopped the inbox's job 1\n/m);
    expect(said).toMatch(/:\nhistory.db\nlinked-v1\ntee\n[\s\S]*Nothing is stored.\n$/);
    expect(said).toContain(`deleted /tmp/rtk-${process.getuid()}/outputs-v1`);
    expect([ours.filter(box.exists), box.exists("~/elsewhere/file")]).toEqual([[], true]);
    expect(box.rtk(["uninstall"]).stdout).toContain("rtk is removed from Claude Code and Gemini CLI");
  });

  test.each(["rtk purge", "rtk uninstall --purge"])("%s works on a full disk", (command) => {
    const box = sandbox();
    const script = `rtk init --with inbox; rtk send hello; mkdir ~/.local/share/rtk/outputs-v1
      cat /dev/zero > ~/.local/share/rtk/outputs-v1/3fa9c1 || true; ${command}; echo "left: $(ls -A ~/.local/share/rtk)."`;
    const said = isolated(box, script, ["--size", `${1 << 20}`, "--tmpfs", box.home]);
    expect(said).toMatch(/No space left[\s\S]*left: \.\n$/);
  });
});
