import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { begin, stepIds } from "../support/backups.ts";
import {
  call,
  ends,
  everything,
  expectTakenBack,
  HISTORY,
  newestId,
  project,
  pruneAfter,
  script,
  storedKilobytes,
  userRuns,
} from "../support/losses.ts";

describe("a damaged store", () => {
  const DAMAGE = {
    emptied: (file) => fs.truncateSync(file),
    deleted: (file) => fs.rmSync(file),
    "changed in one bit": (file) => {
      const bytes = fs.readFileSync(file);
      bytes[bytes.length >> 1] ^= 1;
      fs.writeFileSync(file, bytes);
    },
  };
  /** Kept git objects are links to the repository's own files. */
  const ownFiles = (box) => userRuns(box, `find ${HISTORY} -type f -links 1 -size +0`).trim().split("\n");

  test.each(Object.keys(DAMAGE))("whose content is %s: --check-store names the step, and undo the file", (damage) => {
    const box = project("repository .; echo a > a; echo b > b; random 6K photo");
    script(box, "rm a");
    script(box, "rm b photo");
    const [second, first] = stepIds(box);
    ends(0, box, "doctor", "--check-store");
    DAMAGE[damage](ownFiles(box).sort((a, b) => fs.statSync(b).size - fs.statSync(a).size)[0]);
    const said = ends(1, box, "doctor", "--check-store");
    expect([said.includes(second), said.includes(first)], said).toEqual([true, false]);
    expect(ends(1, box, "undo")).toContain("photo");
    expect(["a", "b", "photo"].map(box.exists)).toEqual([false, true, false]);
  });

  test.each(["emptied", "changed in one bit"])(
    "with every file %s takes back no wrong bytes, and goes on",
    (damage) => {
      const box = project("repository .; echo notes > notes.md; echo work >> app.js; random 9 kept/file");
      script(box, "echo bad > notes.md");
      for (const file of ownFiles(box)) DAMAGE[damage](file);
      const damaged = everything(box);
      ends(1, box, "doctor", "--check-store");
      ends(1, box, "undo");
      expect(everything(box)).toEqual(damaged);
      expectTakenBack(box, () => script(box, "rm -r app.js kept"));
    },
  );

  test("never lets an undo claim too much or reach an older step, whichever file is damaged", () => {
    const box = project("echo old > wanted; echo notes > notes.md");
    script(box, "echo wanted > wanted");
    script(box, "rm notes.md");
    userRuns(box, `cp -a ${HISTORY} ~/whole`);
    for (const file of ownFiles(box)) {
      userRuns(box, `rm -rf notes.md ${HISTORY}; cp -a ~/whole ${HISTORY}`);
      DAMAGE["changed in one bit"](file);
      const { status, stdout, stderr } = box.rtk(["undo"]);
      expect(box.bash("cat wanted notes.md 2>/dev/null").stdout, `${file}\n${stdout}${stderr}`).toBe(
        status === 0 ? "wanted\nnotes\n" : "wanted\n",
      );
    }
  });
});

describe("the quota", () => {
  test("holds while a session runs, and the list marks what is gone", async () => {
    const box = project("repository .; random 200K data", { settings: { max_megabytes: 2 } });
    for (let n = 0; n < 25; n++) script(box, "cp data ~/last; random 200K data");
    await expect.poll(() => storedKilobytes(box), { timeout: 20_000 }).toBeLessThanOrEqual(2048);
    expect(ends(0, box, "undo", "--list", "--limit", "99")).toMatch(/cleared|gone|pruned/);
    ends(0, box, "undo");
    expect(box.bash("cmp data ~/last").status).toBe(0);
  });

  test("never costs what an undo has just replaced", () => {
    const box = project("repository .", { settings: { max_megabytes: 0.2 } });
    expectTakenBack(box, () => script(box, "random 400K result; rm app.js"));
  });

  test("is spent only on what an edit changed", () => {
    const box = project("repository .; head -c 750K /dev/urandom | base64 > data");
    script(box, "touch first");
    const start = storedKilobytes(box);
    for (let n = 1; n <= 8; n++) script(box, `sed -i '${n * 1000}i new line' data`);
    expect(storedKilobytes(box) - start).toBeLessThan(1000);
  });

  test("gives up large content before small, also within one step", () => {
    const box = project("repository .; echo work >> app.js; truncate -s 3G one two");
    call(box, "git reset -q --hard; rm one");
    const id = newestId(box);
    const end = begin(box, { tool_input: { command: "rm two" } });
    pruneAfter(box, 0);
    userRuns(box, "rm two");
    end();
    pruneAfter(box, 2);
    expect(ends(1, box, "undo", id)).toMatch(/\bone\b/);
    expect(box.read("app.js")).toContain("work");
  });
});
