import { spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { expectUndo, filesHolding, STORE, toolEvent } from "../support/backups.ts";
import { project, script } from "../support/losses.ts";

test("a session's start copies ignored data in the background, and a script's damage to it is undone", async () => {
  const box = project("repository .; ignore data/; mkdir data; echo rows > data/table");
  toolEvent(box, "SessionStart", { tool_name: undefined });
  while (!box.bash(`ls ${STORE}/*/hints`).stdout.endsWith("hints\n")) await sleep(20);
  expect(filesHolding(box, /^rows\n$/)).toHaveLength(1);
  script(box, "rm -r data");
  expectUndo(box);
  expect(box.read("data/table")).toBe("rows\n");
});

test("among so many files that other threads look at them, each change is seen", () => {
  const box = project(`repository .; ignore data/
    for folder in data/{1..45}; do mkdir -p $folder; for file in {1..100}; do echo row > $folder/$file; done; done`);
  box.rtk(["undo", "--copy"]);
  script(box, "true");
  script(box, "for at in {1..45..4}; do echo bad > data/$at/7; rm data/$at/8; mkdir data/$at/new; done");
  expectUndo(box);
  expect(box.bash("cat data/*/* | uniq -c").stdout.trim()).toBe("4500 row");
});

const MKFS = "/usr/sbin/mkfs.xfs";
const canMount = process.getuid() === 0 && spawnSync(MKFS, ["-V"]).status === 0;

test.runIf(canMount || process.env.CI)("where the volume has clones, the first copy takes no room", () => {
  const box = project(`truncate -s 320M ../image; ${MKFS} -q ../image`);
  const hook = (hook_event_name) => {
    const payload = { hook_event_name, session_id: "s", tool_name: "Bash", tool_input: { command: "make" } };
    return `echo '${JSON.stringify(payload)}' | rtk hook claude > /dev/null`;
  };
  const lines = `set -e; mount -o loop ../image .; cd "$PWD"; export XDG_DATA_HOME=$PWD/store; mkdir app; cd app
    head -c 20M /dev/urandom > video; sum=$(cksum video); used() { df --output=used -m . | tail -1; }
    sync -f .; before=$(used); rtk undo --copy; sync -f .; echo $(( $(used) - before < 5 ))
    ${hook("PreToolUse")}; echo x | dd of=video conv=notrunc status=none; ${hook("PostToolUse")}
    rtk undo > /dev/null; [ "$(cksum video)" = "$sum" ] && echo same`;
  expect(box.run("unshare", ["-m", "bash", "-c", `exec 2>&1; ${lines}`]).stdout).toBe("1\nsame\n");
});
