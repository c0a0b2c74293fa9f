import fs from "node:fs";
import { describe, expect, test } from "vitest";
import {
  agentRuns,
  agentWrites,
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
  undo,
} from "../support/backups.ts";
import { RTK } from "../support/sandbox.ts";

const WORK = `${REPOSITORY}\necho work >> a.txt; echo draft > notes.md; echo KEY=1 > .env`;
const commandsOf = (box) => stepsOf(box).map(({ command }) => command);
const bash = (command, more) => ({ tool_input: { command, ...more } });

describe("a step", () => {
  test("is exactly what changed during the call, and a bare undo passes over calls that destroyed nothing", () => {
    const box = prepared(WORK);
    agentRuns(box, "sh -c ': > a.txt; rm $0; echo x > made' .env");
    box.bash("echo mine >> notes.md");
    for (const line of ["ls", "git status", "echo more > fresh", "mkdir dist; date > dist/out", "date +%N > dist/out"])
      agentRuns(box, line);
    expect(expectUndo(box)).toMatch(/^Undid `sh -c .*`: restored 2 files \(\.env, a\.txt\); removed 1 file \(made\)\./);
    expect(["a.txt", ".env", "notes.md", "fresh"].map(box.read)).toEqual([
      "one\nwork\n",
      "KEY=1\n",
      "draft\nmine\n",
      "more\n",
    ]);
    expect(box.exists("made")).toBe(false);
  });

  test("ends at the next call where the agent reports no end, and the undo says what that means", () => {
    const box = prepared(WORK);
    agentRuns(box, "sed -i d a.txt", { reported: false });
    agentRuns(box, "ls", { reported: false });
    box.bash("echo mine >> notes.md");
    expect(expectUndo(box)).toContain("later edits");
    expect(["a.txt", "notes.md"].map(box.read)).toEqual(["one\nwork\n", "draft\nmine\n"]);
  });

  test.each([true, false])("is not left by a call that was refused (ends reported: %s)", (reported) => {
    const box = prepared(WORK);
    agentRuns(box, "rm notes.md", { reported });
    begin(box, bash("rm -r src"));
    begin(box, { tool_name: "Write", tool_input: { file_path: box.path("a.txt") } });
    agentRuns(box, "ls", { reported });
    expect(begin(box, bash("rm -rf ~")).answer.permissionDecision).toBe("deny");
    expect(commandsOf(box)).toEqual(["rm notes.md"]);
    expectUndo(box);
    expect(box.read("notes.md")).toBe("draft\n");
  });

  test("does not take the user's edits for those of a refused call", () => {
    const box = prepared(WORK);
    agentRuns(box, "rm notes.md");
    begin(box, bash("make"));
    box.bash("echo mine >> a.txt");
    agentRuns(box, "ls");
    expectUndo(box);
    expect(["a.txt", "notes.md"].map(box.read)).toEqual(["one\nwork\nmine\n", "draft\n"]);
  });

  test("is kept for a call that was interrupted", () => {
    const box = prepared(WORK);
    agentRuns(box, "ls");
    agentRuns(box, "sh -c 'rm $0' notes.md", { reported: false });
    expectUndo(box);
    expect(box.read("notes.md")).toBe("draft\n");
  });

  test("of a write tool holds its file alone, with the folders that it made, also outside the project", () => {
    const box = prepared(`${WORK}; echo old > ~/.profile`);
    const before = stateOf(box);
    agentWrites(box, "deep/er/new.txt", "new");
    agentWrites(box, "~/.profile", "new");
    agentWrites(box, "notes.md", "new", { reported: false });
    agentWrites(box, "~/.claude/plans/plan.md", "Claude's own");
    expect(commandsOf(box)).toEqual(["Write notes.md", `Write ${box.home}/.profile`, "Write deep/er/new.txt"]);
    expectUndo(box, "--to", stepIds(box).at(-1));
    expect([stateOf(box), box.read("~/.profile")]).toEqual([before, "old\n"]);
  });

  test("of a background job holds what the job did up to the next call", () => {
    const box = prepared(WORK);
    begin(box, bash("./job", { run_in_background: true }))();
    box.bash("rm notes.md");
    agentRuns(box, "ls");
    expect(stepsOf(box)).toMatchObject([{ command: "./job", doubt: "late", summary: "deleted 1 file (notes.md)" }]);
  });

  test("that ran beside another says so, and leaves out a write tool's change", () => {
    const box = prepared(WORK);
    const [endFirst, endSecond] = ["one", "two"].map((agent_id) => begin(box, { ...bash(`./${agent_id}`), agent_id }));
    agentWrites(box, "src/b.txt", "edited");
    box.bash("rm notes.md");
    endFirst();
    box.bash("rm .env");
    endSecond();
    expect(stepsOf(box)).toMatchObject([
      { command: "./two", doubt: "overlapped", summary: "deleted 2 files (.env, notes.md)" },
      { command: "./one", summary: "deleted 1 file (notes.md)" },
      { command: "Write src/b.txt" },
    ]);
  });

  test("is taken for PowerShell, and shows no credential", () => {
    const box = prepared(WORK);
    const end = begin(box, { tool_name: "PowerShell", ...bash("Remove-Item notes.md; curl https://me:hunter2@host") });
    box.bash("rm notes.md");
    end();
    expectUndo(box);
    expect([box.read("notes.md"), filesHolding(box, /hunter2/)]).toEqual(["draft\n", []]);
  });

  test("is one when the model runs rtk undo itself", () => {
    const box = prepared(WORK);
    agentRuns(box, "echo bad > a.txt");
    agentRuns(box, "rtk undo");
    expect([stepsOf(box).map(({ kind }) => kind), box.read("a.txt")]).toEqual([["undo", "shell"], "one\nwork\n"]);
  });

  test("is taken back though its line mentions an undo", () => {
    const box = prepared(WORK);
    agentRuns(box, "echo wanted > a.txt");
    agentRuns(box, "echo 'run rtk undo' > notes.md");
    expectUndo(box);
    expect(["a.txt", "notes.md"].map(box.read)).toEqual(["wanted\n", "draft\n"]);
  });

  test("is completed by the next hook if its own could take no checkpoint", () => {
    const box = prepared(WORK);
    const end = begin(box, bash("./job"));
    agentRuns(box, "touch other", { session_id: "other" });
    box.bash("echo bad > a.txt");
    // A folder in the lock's place makes the hook fail at once, as one that has waited too long would.
    const lock = `${box.bash(`ls -d ${STORE}/*/steps`).stdout.trim()}/../lock`;
    fs.mkdirSync(lock);
    end();
    fs.rmdirSync(lock);
    expect(expectUndo(box)).toContain("Undid `./job`");
    expect(box.read("a.txt")).toBe("one\nwork\n");
  });

  test("20 calls at once lose nothing", async () => {
    const numbers = Array.from({ length: 20 }, (_, at) => at);
    const box = prepared(`${WORK}; for n in {0..19}; do echo only $n > f$n; done`);
    const before = stateOf(box);
    const call = (n) => {
      const fields = {
        session_id: `s${n % 3}`,
        cwd: box.cwd,
        tool_name: "Bash",
        tool_use_id: `t${n}`,
        ...bash(`./job ${n}`),
      };
      const send = (hook_event_name) => `echo '${JSON.stringify({ hook_event_name, ...fields })}' | ${RTK} hook claude`;
      const child = box.start("bash", ["-c", `${send("PreToolUse")}; echo lost > f${n}; ${send("PostToolUse")}`]);
      return new Promise((resolve) => child.on("close", resolve));
    };
    expect(await Promise.all(numbers.map(call))).toEqual(numbers.map(() => 0));
    expect(stepIds(box)).toHaveLength(20);
    expectUndo(box, "--all-sessions", "--to", stepIds(box).at(-1));
    expect(stateOf(box)).toEqual(before);
  });
});

describe("a project", () => {
  test("is never the home folder, where only what a line names is saved", () => {
    const box = prepared("git init -q ~; mkdir ~/a ~/b; echo a > ~/a/f; echo b > ~/b/f; echo rc > ~/.rc; echo x > ~/x");
    const [a, b] = ["~/a", "~/b"].map(box.path);
    agentRuns(box, "rm x; sed -i d .rc", { cwd: box.home });
    agentRuns(box, "rm f", { cwd: a });
    agentRuns(box, "rm f", { cwd: b });
    expect(stepsOf(box, { cwd: box.home })).toMatchObject([{ summary: "deleted 1 file (x); changed 1 file (.rc)" }]);
    box.rtk(["undo"], { cwd: a });
    expect(["~/a/f", "~/b/f"].map(box.exists)).toEqual([true, false]);
  });

  test("has no step of another session in a worktree inside it, which has its own", () => {
    const box = prepared(`${WORK}; git worktree add -q local/tree -b side; echo side > local/tree/w`);
    agentRuns(box, "rm notes.md");
    agentRuns(box, "sed -i d w a.txt", { cwd: box.path("local/tree"), session_id: "other" });
    expectUndo(box);
    expect(["notes.md", "local/tree/w"].map(box.read)).toEqual(["draft\n", ""]);
    box.rtk(["undo"], { cwd: box.path("local/tree/src") });
    expect(["local/tree/w", "local/tree/a.txt"].map(box.read)).toEqual(["side\n", "one\n"]);
  });

  test("shows what its own call did in another repository", () => {
    const box = prepared(`${WORK}; mkdir ../other; cd ../other; ${WORK}`);
    agentRuns(box, "rm notes.md");
    agentRuns(box, "cd ../other && git reset -q --hard");
    expectUndo(box);
    expect([box.exists("notes.md"), box.read("../other/a.txt")]).toEqual([false, "one\nwork\n"]);
  });

  test("shows a step of another project that destroyed only its files", () => {
    const box = prepared(`${WORK}; mkdir ../other`);
    agentRuns(box, "rm ../project/notes.md", { cwd: box.path("../other") });
    expectUndo(box);
    expect(box.read("notes.md")).toBe("draft\n");
  });

  test("that deleted itself comes back from the folder above it", () => {
    const box = prepared(`mkdir ~/app; cd ~/app; ${WORK}`);
    const cwd = box.path("~/app");
    begin(box, { ...bash("cd .. && rm -rf app"), cwd });
    box.bash("cd; rm -rf app; rtk undo");
    expect(box.bash("git status -s", { cwd }).stdout).toBe(" M a.txt\n?? notes.md\n");
  });

  test("outside git is the folder in which the session began", () => {
    const box = prepared("mkdir in; echo top > top");
    agentRuns(box, "sed -i d ../top", { cwd: box.path("in"), env: { CLAUDE_PROJECT_DIR: box.cwd } });
    expectUndo(box);
    expect(box.read("top")).toBe("top\n");
  });

  test("has no checkpoint taken for a line that only reads", () => {
    const box = prepared(WORK);
    agentRuns(box, "git log | head -3; grep -rn x src 2>/dev/null; sed -n 1,5p a.txt && find . -name '*.md'");
    expect(box.exists(STORE)).toBe(false);
  });
});

describe("what is left out", () => {
  const SMALL = `${WORK}; mkdir -p ~/.config/rtk; printf '[undo]\\nmax_file_megabytes = 1\\nexclude = [".env"]' > ~/.config/rtk/config.toml
    head -c 2M /dev/urandom > big.db`;

  test("is shown, and an undo says so and does not reach past it", () => {
    const box = prepared(SMALL);
    agentRuns(box, "rm notes.md");
    agentRuns(box, "gzip big.db");
    expect(undo(box)).toEqual({
      status: 1,
      said: expect.stringMatching(
        /Not restored: big\.db \(not saved, because it is too large\)\nLeft in place: big\.db\.gz/,
      ),
    });
    expect(["notes.md", "big.db.gz"].map(box.exists)).toEqual([false, true]);
    expect(expectUndo(box, "--list")).toMatch(
      /not saved: big\.db \[lost work\]\n.*# Not checkpointed, because it is too large: big\.db\.gz/s,
    );
    expect([undo(box).status, box.exists("notes.md")]).toEqual([1, false]);
    undo(box, "--leave");
    expectUndo(box);
    expect(box.exists("notes.md")).toBe(true);
  });

  test("is moved back if it was only moved", () => {
    const box = prepared(`${SMALL}; mkdir -p node_modules/m; echo m > node_modules/m/index.js`);
    const before = stateOf(box);
    agentRuns(box, "mv big.db a.txt; mv node_modules vendor");
    const after = stateOf(box);
    expectUndo(box);
    expect(stateOf(box)).toEqual(before);
    expectRedo(box);
    expect(stateOf(box)).toEqual(after);
  });

  test("by undo.exclude is never stored", () => {
    const box = prepared(SMALL);
    agentWrites(box, ".env", "KEY=2");
    agentRuns(box, "rm .env notes.md");
    expect(undo(box)).toEqual({ status: 1, said: expect.stringContaining("undo.exclude names it") });
    expect([box.read("notes.md"), filesHolding(box, /KEY=/)]).toEqual(["draft\n", []]);
  });

  test("stays where a call moved it in from outside", () => {
    const box = prepared(`${WORK}; echo only > ~/thesis; sleep 0.05`);
    box.write("~/import", "mv ~/thesis . && rm notes.md");
    agentRuns(box, "sh ~/import");
    expect(undo(box)).toEqual({ status: 1, said: expect.stringContaining("Left in place: thesis") });
    expect(["thesis", "notes.md"].map(box.read)).toEqual(["only\n", "draft\n"]);
  });

  test("does not stop a call when the store cannot be used", () => {
    const box = prepared(WORK);
    agentRuns(box, "touch first");
    for (const name of fs.readdirSync(box.path(STORE))) box.bash(`rm -r ${STORE}/${name}; touch ${STORE}/${name}`);
    box.bash("echo damaged > .git/index");
    expect(agentRuns(box, "echo ran > notes.md; cat notes.md")).toEqual({ status: 0, output: "ran\n" });
  });
});
