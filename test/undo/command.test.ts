import fs from "node:fs";
import { describe, expect, test } from "vitest";
import {
  agentRuns,
  expectRedo,
  expectUndo,
  filesHolding,
  prepared,
  REPOSITORY,
  stateOf,
  stepIds,
  stepsOf,
  storedFiles,
  undo,
} from "../support/backups.ts";

const WORK = `${REPOSITORY}\necho work >> a.txt; echo draft > notes.md`;

describe("newer work", () => {
  test.each([
    ["an edit", "echo bad > a.txt; rm notes.md", "echo newer >> a.txt", "a.txt"],
    ["a file in the place of a deleted one", "rm notes.md", "echo newer > notes.md", "notes.md"],
    ["an edit to a file that the step made", "rm notes.md; echo x > made", "echo newer >> made", "made"],
    ["a file in a folder that took a file's place", "rm a.txt; mkdir a.txt", "echo newer > a.txt/in", "a.txt/in"],
    ["a link in a folder's place", "rm src/b.txt", "rmdir src; mkdir ~/out; ln -s ~/out src", "src"],
    ["staged content", "git rm -qf a.txt", "echo newer > a.txt; git add a.txt; rm a.txt", "a.txt"],
  ])("stops an undo, and --force saves it: %s", (_name, command, later, path) => {
    const box = prepared(WORK);
    const before = stateOf(box);
    agentRuns(box, command);
    box.bash(later);
    const newer = stateOf(box);
    expect(undo(box)).toEqual({ status: 1, said: expect.stringContaining(`\n  ${path} has `) });
    expect(stateOf(box)).toEqual(newer);
    expectUndo(box, "--force");
    expect(stateOf(box)).toEqual(before);
    expectRedo(box);
    expect(stateOf(box)).toEqual(newer);
  });

  test("between two steps stops --to", () => {
    const box = prepared(WORK);
    agentRuns(box, "echo 1 >> notes.md");
    box.bash("echo mine >> notes.md");
    agentRuns(box, "echo 2 >> notes.md");
    expect(undo(box, "--to", stepIds(box)[1])).toEqual({
      status: 1,
      said: expect.stringContaining("notes.md has changed"),
    });
  });
});

test("--to takes back a whole prompt, which --list shows as one", () => {
  const box = prepared(WORK);
  agentRuns(box, "echo 1 > first", { prompt_id: "p1" });
  const before = stateOf(box);
  for (const line of ["echo 2 > a.txt", "git add -A; git commit -qm wip", "rm -r src $'odd\\n\\e' 2>&1"])
    agentRuns(box, line, { prompt_id: "p2" });
  const ids = stepIds(box);
  expect(
    expectUndo(box, "--list")
      .replace(/\d{4}-\d\d-\d\d \d\d:\d\d:\d\d/g, "TIME")
      .split("\n"),
  ).toEqual([
    `# claude: one prompt  (back to before it: rtk undo --to ${ids[2]})`,
    `${ids[0]}  TIME  rm -r src $'odd\\n\\e' 2>&1  ->  deleted 1 file (src/b.txt)`,
    `${ids[1]}  TIME  git add -A; git commit -qm wip  ->  moved branch main`,
    `${ids[2]}  TIME  echo 2 > a.txt  ->  changed 1 file (a.txt) [lost work]`,
    `# claude: one prompt  (back to before it: rtk undo --to ${ids[3]})`,
    `${ids[3]}  TIME  echo 1 > first  ->  created 1 file (first)`,
    "",
  ]);
  expect(stepsOf(box)[2]).toMatchObject({ prompt: "p2", changes: [{ path: box.path("a.txt"), change: "changed" }] });
  box.bash("echo mine > mine");
  expectUndo(box, "--to", ids[2]);
  box.bash("rm mine");
  expect(stateOf(box)).toEqual(before);
});

test("Gemini's steps are grouped by the turn that it announces", () => {
  const box = prepared(WORK);
  const send = (hook_event_name, more) =>
    box.hook("gemini", { hook_event_name, session_id: "g", cwd: box.cwd, ...more });
  for (const turn of [["a.txt", "notes.md"], ["src/b.txt"]]) {
    send("BeforeAgent");
    for (const file_path of turn) {
      send("BeforeTool", { tool_name: "replace", tool_input: { file_path } });
      box.write(file_path, "new");
      send("AfterTool", { tool_name: "replace", tool_input: { file_path } });
    }
  }
  const [third, second, first] = stepsOf(box).map(({ prompt }) => prompt);
  expect([second === first, third === second]).toEqual([true, false]);
});

test("--file restores one file or folder from the last step that changed it", () => {
  const box = prepared(WORK);
  agentRuns(box, "echo first > notes.md");
  agentRuns(box, "echo second > notes.md; rm -r src a.txt");
  agentRuns(box, "touch other");
  expectUndo(box, "--file", "notes.md");
  expectUndo(box, "--file", `${box.cwd}/src/`);
  expect([box.read("notes.md"), box.read("src/b.txt"), box.exists("a.txt")]).toEqual(["first\n", "two\n", false]);
  expect(undo(box, "--file", "never")).toEqual({
    status: 1,
    said: expect.stringContaining("no step of this project changed"),
  });
});

test("--dry-run prints a diff that does what the undo would, and changes nothing", () => {
  const box = prepared(WORK);
  const before = stateOf(box);
  agentRuns(box, "echo bad > a.txt; rm notes.md; echo x > made");
  const after = stateOf(box);
  box.write("~/diff", expectUndo(box, "--dry-run"));
  expect([stateOf(box), stepIds(box).length]).toEqual([after, 1]);
  expect(box.read("~/diff")).toContain("--- a/a.txt\n+++ b/a.txt\n@@ -1,1 +1,2 @@\n-bad\n+one\n+work\n");
  box.bash("git apply ~/diff");
  expect(stateOf(box)).toEqual(before);
});

test("a damaged copy is reported and not written, and the rest comes back", () => {
  const box = prepared(WORK);
  agentRuns(box, "echo bad | tee a.txt notes.md src/b.txt");
  for (const file of filesHolding(box, /^(one\nwork|two)\n$/)) fs.writeFileSync(file, fs.readFileSync(file).reverse());
  expect(undo(box)).toEqual({ status: 1, said: expect.stringContaining("Not restored: a.txt (its copy is damaged)") });
  // Git still has the file that was clean.
  expect(["a.txt", "notes.md", "src/b.txt"].map(box.read)).toEqual(["bad\n", "draft\n", "two\n"]);
});

test("a damaged step is named, and no other is taken back in its place", () => {
  const box = prepared(WORK);
  agentRuns(box, "rm a.txt");
  agentRuns(box, "rm notes.md");
  fs.truncateSync(
    storedFiles(box, /\/steps\//)
      .sort()
      .at(-1),
    5,
  );
  expect(undo(box)).toEqual({ status: 1, said: expect.stringContaining("damaged") });
  expect([box.exists("a.txt"), expectUndo(box, "--list")]).toEqual([false, expect.stringContaining("(damaged)")]);
});

test("--purge deletes this project's steps and checkpointed content, and no other's", () => {
  const box = prepared(`${WORK}; echo hunter2 > .env; echo swordfish > key; mkdir ../other; echo c > ../other/c`);
  agentRuns(box, "rm c", { cwd: box.path("../other") });
  agentRuns(box, "rm notes.md");
  agentRuns(box, "rm key");
  expect(expectUndo(box, "--purge", stepIds(box)[0])).toBe("Deleted 1 step.\n");
  expect(filesHolding(box, /swordfish/)).toEqual([]);
  expect(box.bash("rtk undo > /dev/null; cat notes.md").stdout).toBe("draft\n");
  agentRuns(box, "make", { reported: false });
  expectUndo(box, "--purge");
  expect(filesHolding(box, /hunter2|draft/)).toEqual([]);
  expect(undo(box)).toEqual({ status: 1, said: expect.stringContaining("--list --all") });
  expect(expectUndo(box, "--list", "--all")).toContain("rm c");
  expect(undo(box, "../x").said).toContain("no step has the id");
});

describe("rtk save", () => {
  const saved = (box, line) =>
    expect(box.bash(`rtk save -- ${line} && ${line}`)).toMatchObject({ status: 0, stdout: "" });

  test("makes a step whose undo saves what it overwrites", () => {
    const box = prepared("echo old > memo; mkdir box; echo old > box/in");
    saved(box, "rm -r memo box");
    box.bash("mkdir memo; echo new > memo/in; echo new > box");
    const between = stateOf(box);
    expect(expectUndo(box)).toMatch(/^Undid `rm -r memo box`: restored 2 files \(box\/in, memo\)/);
    expect([box.read("memo"), box.read("box/in")]).toEqual(["old\n", "old\n"]);
    expectRedo(box);
    expect(stateOf(box)).toEqual(between);
  });

  test("brings back a repository that was cloned anew, with its own commits", () => {
    const box = prepared(`mkdir ../up; (cd ../up; ${REPOSITORY}); git clone -q ../up app; cd app
      git commit -q --allow-empty -m unpushed; git gc -q`);
    box.bash("rtk save -- rm -rf app && rm -rf app && git clone -q ../up app");
    expectUndo(box);
    expect(box.bash("git -C app log -1 --format=%s").stdout).toBe("unpushed\n");
  });

  test("skips what can be regenerated, as configured", () => {
    const setup = "mkdir -p app/{node_modules,target,out}; touch app/{node_modules/m,target/CACHEDIR.TAG,out/o,main}";
    const restored = (config) => {
      const box = prepared(setup);
      box.write("~/.config/rtk/config.toml", config);
      saved(box, "rm -r app");
      return [expectUndo(box).includes("regenerate"), ...fs.readdirSync(box.path("app"))];
    };
    expect(restored("")).toEqual([true, "main", "out"]);
    expect(restored('[undo]\nskip = ["out"]')).toEqual([true, "main"]);
    expect(restored("[undo]\nskip_caches = false")).toEqual([false, "main", "node_modules", "out", "target"]);
  });

  test("refuses expanded arguments that the guard denies", () => {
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
});
